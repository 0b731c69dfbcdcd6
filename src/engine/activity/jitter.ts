import { createHash } from 'node:crypto'

/** How long after its nominal time an occurrence fires: less than `room`, and the same on every server. */
export const jitterOf = (activityId: string, nominal: number, room: number): number =>
  createHash('sha256').update(`${activityId} ${nominal}`).digest().readUIntBE(0, 6) % room
