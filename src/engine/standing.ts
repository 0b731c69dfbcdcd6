// Enabling and disabling an activity, and setting its next firing.
import { newId } from '../db/ids.js'
import type { DisabledReason } from '../model/enums.js'
import { recordStretch } from './firing.js'
import type { Ledger } from './ledger.js'
import type { LockedActivity } from './locked-activity.js'
import { dueAt, recurrenceOf, stretchFrom } from './timeline.js'

export const reachedMaximum = ({ state, definition }: LockedActivity) =>
  state.runCount >= (definition.maximumRunCount ?? Infinity)

/** The first occurrence after `after` that is not settled. With `evenPast`, a one-off that has not fired counts wherever it lies. */
export function firstOccurrence({ state, definition }: LockedActivity, after: number, evenPast = false): number | null {
  const { schedule } = definition
  const recurrence = recurrenceOf(definition)
  if (schedule.kind !== 'ONCE') return recurrence?.next(Math.max(after, state.lastOccurrenceAt ?? after)) ?? null
  return schedule.runAt === state.lastOccurrenceAt ? null : recurrence!.next(evenPast ? schedule.runAt - 1 : after)
}

/** Whether anything is left to fire, were `next` its next occurrence. */
export function hasFuture(activity: LockedActivity, next: number | null, now: number): boolean {
  const { state, definition } = activity
  if (reachedMaximum(activity)) return false
  if (definition.schedule.kind === 'EVENT') return now <= (definition.endAt ?? Infinity)
  return next !== null || state.deferral !== null
}

/** Makes `next` the next occurrence. It is due no earlier than `notBefore`, so that lateness counts from there. */
export function aim({ id, state, definition }: LockedActivity, next: number | null, notBefore = -Infinity): void {
  const due = Math.min(
    next === null ? Infinity : Math.max(dueAt(id, definition, next), notBefore),
    state.deferral?.until ?? Infinity,
  )
  state.nextOccurrenceAt = next
  state.nextRunAt = due === Infinity ? null : due
  const expires =
    definition.schedule.kind === 'EVENT' && state.disabledReason === null && definition.endAt !== undefined
  state.reviewAt = state.disabledUntil ?? (expires ? definition.endAt! + 1 : null)
  if (state.marks) {
    const ahead = state.marks.filter((mark) => mark > (state.lastOccurrenceAt ?? -Infinity))
    if (ahead.length < state.marks.length) state.marks = ahead.length > 0 ? ahead : null
  }
}

/** Gives a record to what has come due and will now never fire: deferred occurrences, and one still within its jitter. */
export function abandonPending(ledger: Ledger, activity: LockedActivity, because: string): void {
  const { id, state, definition } = activity
  if (state.deferral) {
    recordStretch(ledger, activity, state.deferral, 'CALENDAR', `A calendar had deferred it when ${because}.`)
    state.deferral = null
  }
  if (state.nextOccurrenceAt !== null && state.nextOccurrenceAt <= ledger.now) {
    const stretch = stretchFrom(id, { ...definition, jitter: 0 }, state.nextOccurrenceAt, ledger.now, 0)!
    recordStretch(ledger, activity, stretch, 'MISSED', `It had not fired yet when ${because}.`)
    state.lastOccurrenceAt = stretch.last
    state.nextOccurrenceAt = null
  }
}

export interface Change {
  /** Absent when the engine makes the change. */
  username?: string
  note?: string | null
  until?: number | null
  at?: number
}

export function recordEnabling(
  ledger: Ledger,
  { id, state }: LockedActivity,
  { username, at = ledger.now }: Change,
): void {
  const { disabledReason, disabledNote: note } = state
  ledger.added.enablings.push({
    activityId: id,
    id: newId(ledger.now),
    at,
    disabledReason,
    note,
    username: username ?? null,
  })
}

export function disable(ledger: Ledger, activity: LockedActivity, reason: DisabledReason, change: Change = {}): void {
  const { state, definition } = activity
  abandonPending(ledger, activity, `the activity was ${reason === 'DELETED' ? 'deleted' : 'disabled'}`)
  state.disabledReason = reason
  state.disabledNote = change.note ?? null
  state.disabledUntil = change.until ?? null
  aim(
    activity,
    state.disabledUntil === null || reachedMaximum(activity)
      ? null
      : firstOccurrence(activity, state.disabledUntil - 1),
  )
  // A schedule that has run out says so itself, which spares a row for each one-off.
  const ranOut = reason === 'EXHAUSTED' && !change.username && definition.schedule.kind === 'ONCE'
  if (!ranOut) recordEnabling(ledger, activity, change)
  activity.announce(reason === 'DELETED' ? 'DELETED' : 'DISABLED')
}

export function enable(ledger: Ledger, activity: LockedActivity, next: number | null, change: Change = {}): void {
  Object.assign(activity.state, {
    disabledReason: null,
    disabledNote: null,
    disabledUntil: null,
    failureStreak: 0,
    quotaRejections: 0,
  })
  aim(activity, next, change.at ?? ledger.now)
  recordEnabling(ledger, activity, change)
  activity.announce('ENABLED')
}

/** Ends a pause whose `until` has come, and an event trigger whose `endAt` has passed. */
export function review(ledger: Ledger, activity: LockedActivity): void {
  const { state } = activity
  if (state.reviewAt === null || state.reviewAt > ledger.now) return
  const at = state.reviewAt
  if (state.disabledUntil === null || !hasFuture(activity, state.nextOccurrenceAt, at))
    return disable(ledger, activity, 'EXHAUSTED', { at })
  enable(ledger, activity, state.nextOccurrenceAt, { at })
  review(ledger, activity)
}

/** Enables an exhausted activity that has a future again. */
export function revive(ledger: Ledger, activity: LockedActivity, change: Change = {}, evenPast = false): void {
  if (activity.state.disabledReason !== 'EXHAUSTED') return
  const next = firstOccurrence(activity, ledger.now, evenPast)
  if (hasFuture(activity, next, ledger.now)) enable(ledger, activity, next, change)
}
