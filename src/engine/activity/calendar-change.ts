import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'
import type { ActiveRun } from '../../db/entities/run.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { aim } from './enable-disable.js'

/** Makes a deferral due now, when it is judged again by the calendars as they then are. */
export function reconsiderDeferral(uow: UnitOfWork, activity: LockedActivity): void {
  const { state } = activity
  if (!state.deferral || state.deferral.until <= uow.now) return
  state.deferral = { ...state.deferral, until: uow.now }
  aim(uow, activity, state.nextOccurrenceAt)
}

/** The same for runs that events fired inside a calendar: all of them, or one activity's. */
export async function reconsiderDeferredRuns(uow: UnitOfWork, activityId: string | null): Promise<void> {
  const runs = await uow.tx.query<Pick<ActiveRun, 'id'>>(
    `update active_run set alarm_at = ${fromMillis('$1')}, version = version + 1
     where finished_at is null and reason = 'CALENDAR' and ($2::uuid is null or activity_id = $2) returning id`,
    [uow.now, activityId],
  )
  if (runs.length > 0) uow.afterCommit(() => uow.runtime.engine.lookAround())
}

/** Calendars are read at each firing, so only what they have already deferred needs to hear of a change. */
export async function reconsiderDeferrals(uow: UnitOfWork): Promise<void> {
  const deferred = await uow.tx.query<{ id: string }>('select id from activity_state where deferral is not null')
  for (const activity of await uow.lockActivities(deferred.map(({ id }) => id))) reconsiderDeferral(uow, activity)
  await reconsiderDeferredRuns(uow, null)
}

/** Has the activities that shift reviewed, which finds their next slots by the calendars as they then are. */
export async function reconsiderShifts(sql: Sql, now: number): Promise<void> {
  await sql.query(
    `update activity_state set review_at = ${fromMillis('$1')}, version = version + 1 where id in (
       select id from activity_state where next_slot_at is not null and (review_at is null or review_at > ${fromMillis('$1')})
       order by id for no key update)`,
    [now],
  )
}
