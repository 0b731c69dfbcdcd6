// `succeedWithin`. A firing widens the state's span of occurrences that are owed a success, and a success narrows it.
// `overdueAt` is the earliest that one of them can be overdue, and `overdue-watcher.ts` looks closer then.
import type { Span } from '../../db/entities/activity.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { ASKED_FOR } from '../../model/lineage.js'
import { instant } from '../../model/text.js'
import { describeDuration } from '../../time/duration.js'
import { treatmentOf } from '../activity/occurrences.js'
import { tellOfAlert } from '../runs/notify-rules.js'
import { standingOfRun } from '../runs/wording.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { openAlert, resolveAlert } from './open-resolve.js'

export type Owing = Pick<ActiveRun, 'id' | 'scheduledAt' | 'status' | 'reason' | 'message'>

/** The time of the latest occurrence that a record stands for. Those that a calendar moved have the time they were moved to. */
export const latestTimeOf = ({ scheduledAt, coversUntil, originals }: ActiveRun) =>
  originals ? scheduledAt : (coversUntil ?? scheduledAt)

/** The time of an occurrence that a calendar defers counts from the deferral's end. */
export function deadlineFor({ configCache }: UnitOfWork, { definition }: LockedActivity, scheduledAt: number): number {
  const treatment = treatmentOf(configCache, definition, null, scheduledAt)
  return (treatment.kind === 'defer' ? treatment.until : scheduledAt) + definition.succeedWithin!
}

/** The activities of a burst share one, which their write then sends once. */
let latestSpan: Span = [0, 0]

export function setOwed({ state, definition }: LockedActivity, first: number, last: number): void {
  if (first <= last && (first !== latestSpan[0] || last !== latestSpan[1])) latestSpan = [first, last]
  state.owed = first <= last ? latestSpan : null
  // While the alert is open, it stands for all that becomes overdue.
  state.overdueAt = state.owed && !state.alerts?.OVERDUE ? first + definition.succeedWithin! : null
}

/** For each record of an occurrence that was meant to run, whether or not it does. */
export function expectSuccess(uow: UnitOfWork, activity: LockedActivity, row: ActiveRun): void {
  const { state, definition } = activity
  if (definition.succeedWithin === undefined || ASKED_FOR.includes(row.cause)) return
  const [first, last] = state.owed ?? [Infinity, -Infinity]
  setOwed(activity, Math.min(first, row.scheduledAt), Math.max(last, latestTimeOf(row)))
  // No server was there in time. Opened now, so that it does not depend on how quick the catch-up is.
  if (deadlineFor(uow, activity, row.scheduledAt) <= uow.now) openOverdue(uow, activity, row)
}

export function settleOwed(uow: UnitOfWork, activity: LockedActivity, row: ActiveRun): void {
  const { state, definition } = activity
  if (state.disabledReason === 'DELETED') return
  state.succeededAt = row.finishedAt
  const wasOverdue = state.alerts !== null && resolveAlert(uow, activity, 'OVERDUE')
  if (state.owed === null) return
  const settled = Math.max(latestTimeOf(row), wasOverdue ? uow.now - definition.succeedWithin! : -Infinity)
  setOwed(activity, Math.max(state.owed[0], settled + 1), state.owed[1])
}

export function openOverdue(uow: UnitOfWork, activity: LockedActivity, record: Owing | number): void {
  const [scheduledAt, run] = typeof record === 'number' ? [record, null] : [record.scheduledAt, record]
  const within = describeDuration(activity.definition.succeedWithin!)
  const standing = run ? ` Its run ${standingOfRun(run)}. ${run.message ?? ''}` : ''
  const message = `The occurrence at ${instant(scheduledAt)} has not succeeded within ${within}.${standing}`.trim()
  const cause = { message, runId: run?.id ?? null }
  if (openAlert(uow, activity, 'OVERDUE', cause)) tellOfAlert(uow, activity, 'OVERDUE', cause)
  activity.state.overdueAt = null
}

/** After a change of its definition. */
export function reconsiderOwed(uow: UnitOfWork, activity: LockedActivity): void {
  const { state, definition } = activity
  if (definition.succeedWithin === undefined) {
    resolveAlert(uow, activity, 'OVERDUE')
    state.owed = state.overdueAt = state.succeededAt = null
  } else if (state.owed) setOwed(activity, ...state.owed)
}
