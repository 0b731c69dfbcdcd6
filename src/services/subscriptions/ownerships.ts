import { type Owned, readOwnerships } from '../../access/ownerships.js'
import type { Chunk } from '../../events/chunk.js'
import type { App } from '../app.js'

/** Whose the chunk's activities are now. */
export const ownershipsIn = (app: App, chunk: Chunk): Promise<Map<string, Owned>> =>
  chunk.once('ownerships', () =>
    readOwnerships(
      app.db,
      [...chunk.of('run'), ...chunk.of('activity')].map(({ event }) => event[2]),
    ),
  )
