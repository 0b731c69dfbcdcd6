// A list that is applied again still has what `deleteWhenDone` has deleted, which must not fire a second time.
import { isDeepStrictEqual } from 'node:util'
import { Activity } from '../../db/entities/activity.js'
import type { LockedActivity, UnitOfWork } from '../../engine/index.js'
import type { Definition } from '../../model/definition.js'
import { conflict } from '../../model/refusal.js'
import { instant } from '../../model/text.js'

/** A definition that is not saved yet knows its source only by key. */
const workOf = ({ schedule, target, endAt, maximumRunCount }: Definition) => [
  { ...schedule, sourceId: null },
  target,
  endAt,
  maximumRunCount,
]

export const isSameWork = (done: Definition, listed: Definition) => isDeepStrictEqual(workOf(done), workOf(listed))

/** Refuses a new one-off so old that retention would have removed all trace of its having run. */
export function checkNotForgotten({ runtime, now }: UnitOfWork, { schedule, deleteWhenDone }: Definition): void {
  if (!deleteWhenDone || schedule.kind !== 'ONCE' || schedule.runAt >= now - runtime.settings.keepRuns) return
  throw conflict(
    ['schedule', 'runAt'],
    `${instant(schedule.runAt)} is before the history that is kept, so this one-off may have run and deleted itself. Leave it out, or give a later time.`,
  )
}

/** Holds retention back from those that a list still has. */
export async function remember({ tx, now }: UnitOfWork, done: LockedActivity[]): Promise<void> {
  if (done.length > 0) await tx.em.nativeUpdate(Activity, { id: done.map(({ id }) => id) }, { rememberedAt: now })
}
