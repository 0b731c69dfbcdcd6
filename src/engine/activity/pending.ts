// What has come due and still waits, for its jitter or for a calendar, when its activity is changed.
import type { Span } from '../../db/entities/activity.js'
import type { When } from '../../model/definition.js'
import type { Recurrence } from '../../time/recurrence.js'
import { recordStretch } from '../firing/create-run.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { recurrenceOf, type Stretch } from './occurrences.js'
import { firstOccurrence, settleAhead, waitingStretches } from './settled.js'

/** How far two schedules are followed in search of a deferred occurrence that both have. */
const MOST_COMPARED = 10_000

function abandonDeferral(uow: UnitOfWork, activity: LockedActivity, because: string): void {
  const { state } = activity
  if (!state.deferral) return
  recordStretch(uow, activity, state.deferral, 'CALENDAR', `A calendar had deferred it when ${because}.`)
  state.deferral = null
}

function abandon(uow: UnitOfWork, activity: LockedActivity, stretch: Stretch, because: string): void {
  if ((activity.state.nextSlotAt ?? -Infinity) > uow.now)
    recordStretch(uow, activity, stretch, 'CALENDAR', `A calendar had moved it to a later day when ${because}.`)
  else recordStretch(uow, activity, stretch, 'MISSED', `It had not fired yet when ${because}.`)
}

/** Gives a record to all that waits, and will now never fire. */
export function abandonPending(uow: UnitOfWork, activity: LockedActivity, because: string): void {
  const { state } = activity
  abandonDeferral(uow, activity, because)
  for (const stretch of waitingStretches(activity, uow.now)) {
    abandon(uow, activity, stretch, because)
    state.lastOccurrenceAt = stretch.last
  }
  state.nextOccurrenceAt = state.nextSlotAt = null
}

function shareAny(a: Recurrence, b: Recurrence, { first, last }: Stretch): boolean {
  let at: number | null = first
  for (let step = 0; at !== null && at <= last && step < MOST_COMPARED; step++) {
    const other: number | null = b.next(at - 1)
    if (other === at) return true
    at = other === null ? null : a.next(other - 1)
  }
  return false
}

/**
 * Before the activity takes the timing `after`: keeps what waits and is an occurrence of that too, and gives the rest
 * a record. Returns the first that is kept, other than deferred ones, which stay or go as the one run that they are.
 */
export function carryPendingOver(uow: UnitOfWork, activity: LockedActivity, after: When): number | null {
  const { state, definition } = activity
  const { now } = uow
  const because = 'its schedule was changed'
  const [old, recurrence] = [recurrenceOf(definition), recurrenceOf(after)]
  if (state.deferral && !(old && recurrence && shareAny(old, recurrence, state.deferral)))
    abandonDeferral(uow, activity, because)

  const kept: number[] = []
  const lost: Stretch[] = []
  let stretch: Stretch | undefined
  for (let at = state.nextOccurrenceAt; at !== null && at <= now; at = firstOccurrence(activity, at)) {
    if (recurrence?.next(at - 1) === at) {
      kept.push(at)
      stretch = undefined
    } else if (stretch && old!.next(stretch.last) === at) {
      stretch.last = at
      stretch.count += 1
    } else lost.push((stretch = { first: at, last: at, count: 1 }))
  }
  for (const each of lost) abandon(uow, activity, each, because)
  settleAhead(
    activity,
    lost.map(({ first, last }): Span => [first, last]),
  )
  // The new timing has no past of its own, so all that it has between those that are kept counts as settled.
  const between = kept.map((at, index): Span => [at + 1, (kept[index + 1] ?? now + 1) - 1])
  settleAhead(
    activity,
    between.filter(([first, last]) => recurrence!.count(first - 1, last) > 0),
  )
  return kept[0] ?? null
}
