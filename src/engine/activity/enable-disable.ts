// Enabling and disabling an activity, and setting its next firing.
import { newId } from '../../db/ids.js'
import { isTriggered } from '../../model/definition.js'
import type { DisabledReason } from '../../model/enums.js'
import { DAY } from '../../time/civil.js'
import { endAlerting, resolveAlert } from '../alerts/open-resolve.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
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
  if (isTriggered(definition.schedule)) return now <= (definition.endAt ?? Infinity)
  return next !== null || state.deferral !== null
}

/** Makes `next` the next occurrence. It is due no earlier than `notBefore`, so that lateness counts from there. */
export function aim(uow: UnitOfWork, activity: LockedActivity, next: number | null, notBefore = -Infinity): void {
  const { id, state, definition } = activity
  state.nextOccurrenceAt = next
  let own = Infinity
  if (next !== null && directionOf(definition)) {
    own = aimAtSlot(uow, activity, notBefore)
  } else {
    state.nextSlotAt = null
    if (next !== null) own = dueAt(id, definition, next)
  }
  const due = Math.min(Math.max(own, notBefore), state.deferral?.until ?? Infinity)
  state.nextRunAt = due === Infinity ? null : due
  state.aimedAt = Math.max(state.aimedAt ?? uow.now, uow.now)
  const expires = isTriggered(definition.schedule) && state.disabledReason === null && definition.endAt !== undefined
  state.reviewAt = state.disabledUntil ?? (expires ? definition.endAt! + 1 : null)
  foldSettled(activity, uow.now)
  if (state.marks && state.marks[0]! < uow.now - MARKS_KEPT) {
    const kept = state.marks.filter((mark) => mark >= Math.min(uow.now - MARKS_KEPT, next ?? Infinity))
    state.marks = kept.length > 0 ? kept : null
  }
}

/** Finds the next slot, and returns when it is due. A change at `changedAt` may bring it forward to just after then. */
function aimAtSlot(
  { configCache, now }: UnitOfWork,
  { id, state, definition }: LockedActivity,
  changedAt: number,
): number {
  const next = state.nextOccurrenceAt!
  let from = state.nextSlotAt ?? Math.min(now + 1, next)
  if (changedAt > -Infinity) from = Math.min(from, changedAt + 1)
  if (definition.schedule.kind === 'ONCE') from = Math.min(from, next)
  from = state.disabledUntil ?? from
  const slots = slotsOf(configCache, definition, { ...state, nextSlotAt: from })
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
  uow: UnitOfWork,
  { id, state }: LockedActivity,
  { username, at = uow.now }: Change,
): void {
  const { disabledReason, disabledNote: note } = state
  uow.added.enablings.push({
    activityId: id,
    id: newId(uow.now),
    at,
    disabledReason,
    note,
    username: username ?? null,
  })
}

export function disable(uow: UnitOfWork, activity: LockedActivity, reason: DisabledReason, change: Change = {}): void {
  const { state, definition } = activity
  abandonPending(uow, activity, `the activity was ${reason === 'DELETED' ? 'deleted' : 'disabled'}`)
  if (reason === 'DELETED') endAlerting(uow, activity)
  state.disabledReason = reason
  state.disabledNote = change.note ?? null
  state.disabledUntil = change.until ?? null
  aimPastPause(uow, activity)
  // A schedule that has run out says so itself, which spares a row for each one-off.
  const ranOut =
    (reason === 'EXHAUSTED' || reason === 'DELETED') && !change.username && definition.schedule.kind === 'ONCE'
  if (!ranOut) recordEnabling(uow, activity, change)
  activity.announce(reason === 'DELETED' ? 'DELETED' : 'DISABLED')
}

export function enable(uow: UnitOfWork, activity: LockedActivity, next: number | null, change: Change = {}): void {
  Object.assign(activity.state, {
    disabledReason: null,
    disabledNote: null,
    disabledUntil: null,
    failureStreak: 0,
    quotaRejections: 0,
  })
  aim(uow, activity, next, change.at ?? uow.now)
  recordEnabling(uow, activity, change)
  activity.announce('ENABLED')
  resolveAlert(uow, activity, 'DISABLED')
}

/** Ends a pause whose `until` has come and an event trigger whose `endAt` has passed, and follows a calendar that has changed. */
export function review(uow: UnitOfWork, activity: LockedActivity): void {
  const { state } = activity
  if (state.reviewAt === null || state.reviewAt > uow.now) return
  const at = state.reviewAt
  // Only `deleteDone` asks to see an exhausted one again, and the lock is all that it needs.
  if (state.disabledReason === 'EXHAUSTED') return void (state.reviewAt = null)
  if (state.nextSlotAt !== null && at !== state.disabledUntil) {
    aim(uow, activity, state.nextOccurrenceAt, Math.min(at, state.nextRunAt!))
    return review(uow, activity)
  }
  if (state.disabledUntil === null || !hasFuture(activity, state.nextOccurrenceAt, at))
    return disable(uow, activity, 'EXHAUSTED', { at })
  enable(uow, activity, state.nextOccurrenceAt, { at })
  review(uow, activity)
}

/** Enables an exhausted activity that has a future again. */
export function revive(uow: UnitOfWork, activity: LockedActivity, change: Change = {}, evenPast = false): void {
  if (activity.state.disabledReason !== 'EXHAUSTED') return
  const next = firstOccurrence(activity, uow.now, evenPast)
  if (hasFuture(activity, next, uow.now)) enable(uow, activity, next, change)
}

/** Aims a paused activity at what follows its pause. */
export function aimPastPause(uow: UnitOfWork, activity: LockedActivity): void {
  const { disabledUntil } = activity.state
  const resumes = disabledUntil !== null && !reachedMaximum(activity)
  aim(uow, activity, resumes ? firstOccurrence(activity, disabledUntil - 1) : null)
}

/** Aims at the next occurrence, or exhausts the activity. */
export function moveOn(uow: UnitOfWork, activity: LockedActivity): void {
  const { state } = activity
  if (state.disabledReason !== null) return
  if (hasFuture(activity, state.nextOccurrenceAt, uow.now)) aim(uow, activity, state.nextOccurrenceAt)
  else disable(uow, activity, 'EXHAUSTED')
}
