// The missed-run policy: which overdue occurrences still run, and which get one record that says MISSED.
import { LIMITS } from '../../model/limits.js'
import { instant } from '../../model/text.js'
import { describeDuration } from '../../time/duration.js'
import { moveOn } from '../activity/enable-disable.js'
import type { Stretch } from '../activity/occurrences.js'
import { firstOccurrence, unsettledStretches } from '../activity/settled.js'
import { noteFailure } from '../alerts/outcomes.js'
import { expectSuccess } from '../alerts/succeed-within.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { recordStretch } from './create-run.js'
import { takeOverdueSlots } from './due-shifts.js'

/** Gives one record to the overdue occurrences that the policy does not run. */
export function dropMissed(uow: UnitOfWork, activity: LockedActivity): void {
  const { state, definition } = activity
  const policy = definition.missedRunPolicy
  const by = policy === 'SKIP' ? uow.now - definition.missedAfter - 1 : uow.now
  const spare = { SKIP: 0, FIRE_ONCE: 1, FIRE_ALL: LIMITS.queuedOccurrences }[policy]
  const dropped =
    state.nextSlotAt === null ? takeOverdue(activity, by, spare) : takeOverdueSlots(uow, activity, by, spare)
  if (dropped.length === 0) return
  for (const each of dropped) recordMissed(uow, activity, each)
  moveOn(uow, activity)
}

function takeOverdue(activity: LockedActivity, by: number, spare: number): Stretch[] {
  const stretches = unsettledStretches(activity, by, spare)
  const last = stretches.at(-1)?.last
  if (last === undefined) return stretches
  activity.state.lastOccurrenceAt = last
  activity.state.nextOccurrenceAt = firstOccurrence(activity, last)
  return stretches
}

/** No server came to them in time. Under every policy but SKIP, a catch-up run follows and speaks for them. */
export function recordMissed(uow: UnitOfWork, activity: LockedActivity, stretch: Stretch): void {
  const { row } = recordStretch(uow, activity, stretch, 'MISSED', missedMessage(uow, activity, stretch))
  if (activity.definition.missedRunPolicy === 'SKIP') noteFailure(uow, activity, row)
  expectSuccess(uow, activity, row)
}

function missedMessage({ now }: UnitOfWork, { definition }: LockedActivity, stretch: Stretch): string {
  const { last, count, originals } = stretch
  const first = originals?.[0] ?? stretch.first
  const what =
    count === 1
      ? `The occurrence at ${instant(first)} was`
      : `${count} occurrences from ${instant(first)} to ${instant(last)} were`
  return `${what} missed: no server fired within ${describeDuration(definition.missedAfter)}, and one came to it at ${instant(now)}. The missed-run policy is ${definition.missedRunPolicy}.`
}
