// Enabling and disabling an activity, and setting its next firing.
import { newId } from '../../db/ids.js'
import type { DisabledReason } from '../../model/enums.js'
import { DAY } from '../../time/civil.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'
import { dueAt } from './occurrences.js'
import { abandonPending } from './pending.js'
import { firstOccurrence, foldSettled } from './settled.js'
import { directionOf, slotsOf } from './shifts.js'

/** A mark outlives its occurrence, which comes again if the clock turns out to have been ahead. */
const MARKS_KEPT = 400 * DAY

export const reachedMaximum = ({ state, definition }: LockedActivity) =>
  state.runCount >= (definition.maximumRunCount ?? Infinity)

/** Whether anything is left to fire, were `next` its next occurrence. */
export function hasFuture(activity: LockedActivity, next: number | null, now: number): boolean {
  const { state, definition } = activity
  if (reachedMaximum(activity)) return false
  if (definition.schedule.kind === 'EVENT') return now <= (definition.endAt ?? Infinity)
  return next !== null || state.deferral !== null
}

/** Makes `next` the next occurrence. It is due no earlier than `notBefore`, so that lateness counts from there. */
export function aim(ledger: Ledger, activity: LockedActivity, next: number | null, notBefore = -Infinity): void {
  const { id, state, definition } = activity
  state.nextOccurrenceAt = next
  let own = Infinity
  if (next !== null && directionOf(definition)) {
    own = aimAtSlot(ledger, activity, notBefore)
  } else {
    state.nextSlotAt = null
    if (next !== null) own = dueAt(id, definition, next)
  }
  const due = Math.min(Math.max(own, notBefore), state.deferral?.until ?? Infinity)
  state.nextRunAt = due === Infinity ? null : due
  state.aimedAt = Math.max(state.aimedAt ?? ledger.now, ledger.now)
  const expires =
    definition.schedule.kind === 'EVENT' && state.disabledReason === null && definition.endAt !== undefined
  state.reviewAt = state.disabledUntil ?? (expires ? definition.endAt! + 1 : null)
  foldSettled(activity, ledger.now)
  if (state.marks && state.marks[0]! < ledger.now - MARKS_KEPT) {
    const kept = state.marks.filter((mark) => mark >= Math.min(ledger.now - MARKS_KEPT, next ?? Infinity))
    state.marks = kept.length > 0 ? kept : null
  }
}

/** Finds the next slot, and returns when it is due. A change at `changedAt` may bring it forward to just after then. */
function aimAtSlot({ rules, now }: Ledger, { id, state, definition }: LockedActivity, changedAt: number): number {
  const next = state.nextOccurrenceAt!
  let from = state.nextSlotAt ?? Math.min(now + 1, next)
  if (changedAt > -Infinity) from = Math.min(from, changedAt + 1)
  if (definition.schedule.kind === 'ONCE') from = Math.min(from, next)
  from = state.disabledUntil ?? from
  const slots = slotsOf(rules, definition, { ...state, nextSlotAt: from })
  const { at } = slots.next().value!
  state.nextSlotAt = Math.max(at, from)
  const following = definition.jitter ? slots.next().value?.at : undefined
  return Math.max(dueAt(id, definition, at, following ?? Infinity), from - 1)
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
  aimPastPause(ledger, activity)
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
  aim(ledger, activity, next, change.at ?? ledger.now)
  recordEnabling(ledger, activity, change)
  activity.announce('ENABLED')
}

/** Ends a pause whose `until` has come and an event trigger whose `endAt` has passed, and follows a calendar that has changed. */
export function review(ledger: Ledger, activity: LockedActivity): void {
  const { state } = activity
  if (state.reviewAt === null || state.reviewAt > ledger.now) return
  const at = state.reviewAt
  if (state.nextSlotAt !== null && at !== state.disabledUntil) {
    aim(ledger, activity, state.nextOccurrenceAt, Math.min(at, state.nextRunAt!))
    return review(ledger, activity)
  }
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

/** Aims a paused activity at what follows its pause. */
export function aimPastPause(ledger: Ledger, activity: LockedActivity): void {
  const { disabledUntil } = activity.state
  const resumes = disabledUntil !== null && !reachedMaximum(activity)
  aim(ledger, activity, resumes ? firstOccurrence(activity, disabledUntil - 1) : null)
}

/** Aims at the next occurrence, or exhausts the activity. */
export function moveOn(ledger: Ledger, activity: LockedActivity): void {
  const { state } = activity
  if (state.disabledReason !== null) return
  if (hasFuture(activity, state.nextOccurrenceAt, ledger.now)) aim(ledger, activity, state.nextOccurrenceAt)
  else disable(ledger, activity, 'EXHAUSTED')
}
