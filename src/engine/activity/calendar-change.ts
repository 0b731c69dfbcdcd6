import { raw } from '@mikro-orm/core'
import type { Sql } from '../../db/database.js'
import { ActivityState } from '../../db/entities/activity.js'
import { ActiveRun } from '../../db/entities/run.js'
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
  const count = await uow.tx.em.nativeUpdate(
    ActiveRun,
    { finishedAt: null, reason: 'CALENDAR', ...(activityId && { activityId }) },
    { alarmAt: uow.now, version: raw('version + 1') },
  )
  if (count > 0) uow.afterCommit(() => uow.runtime.engine.lookAround())
}

/** Calendars are read at each firing, so only what they have already deferred needs to hear of a change. */
export async function reconsiderDeferrals(uow: UnitOfWork): Promise<void> {
  const deferred = await uow.tx.em.find(ActivityState, { deferral: { $ne: null } }, { fields: ['id'] })
  for (const activity of await uow.lockActivities(deferred.map(({ id }) => id))) reconsiderDeferral(uow, activity)
  await reconsiderDeferredRuns(uow, null)
}

/** Has the activities that shift reviewed, which finds their next slots by the calendars as they then are. */
export async function reconsiderShifts(sql: Sql, now: number): Promise<void> {
  const { em } = sql
  const shifting = em
    .createQueryBuilder(ActivityState, 's')
    .select('id')
    .where({ nextSlotAt: { $ne: null }, $or: [{ reviewAt: null }, { reviewAt: { $gt: now } }] })
    .orderBy({ id: 'asc' })
  // Locked in the order of their ids, as everywhere.
  const locked = raw(`id in (${shifting.getFormattedQuery()} for no key update)`)
  await em.nativeUpdate(ActivityState, { [locked]: [] }, { reviewAt: now, version: raw('version + 1') })
}
