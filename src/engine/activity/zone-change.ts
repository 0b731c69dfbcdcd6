// Works stored times out again when the zone data has changed. The old rules are gone, so the occurrence that a stored
// instant meant is found by how it lies among those of the new rules.
import type { Span } from '../../db/entities/activity.js'
import { DAY, HOUR, MINUTE } from '../../time/civil.js'
import type { Recurrence } from '../../time/recurrence.js'
import { ZONE_DATA_VERSION } from '../../time/zone-data.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { reconsiderDeferral } from './calendar-change.js'
import { aim, aimPastPause } from './enable-disable.js'
import { recurrenceOf } from './occurrences.js'
import { firstOccurrence, settleAhead } from './settled.js'

const FARTHEST = 3 * HOUR
/** By how much a change of a zone's rules moves a wall time, the likeliest first. */
const MOVES = [HOUR, 30 * MINUTE, 2 * HOUR, FARTHEST].flatMap((move) => [-move, move])
/** An instant this near to the next occurrence is taken to have moved as that has. */
const NEARBY = 7 * DAY

const has = (recurrence: Recurrence, at: number) => recurrence.next(at - 1) === at

/** How far the occurrence that was stored as `at` has moved. Zero also if the new rules have none near it. */
const moveOf = (recurrence: Recurrence, at: number, likeliest = 0) =>
  [likeliest, 0, ...MOVES].find((move) => has(recurrence, at + move)) ?? 0

/** The last and the next occurrence tell more together: of 09:00 and 10:00, one moves to where the other was. */
function commonMove(recurrence: Recurrence, last: number | null, next: number | null): number {
  if (last === null || next === null || (has(recurrence, last) && has(recurrence, next))) return 0
  return MOVES.find((move) => has(recurrence, last + move) && recurrence.next(last + move) === next + move) ?? 0
}

export function followZoneData(uow: UnitOfWork, activity: LockedActivity): void {
  const { state, definition } = activity
  if (state.zoneData === ZONE_DATA_VERSION) return
  state.zoneData = ZONE_DATA_VERSION
  if (state.disabledReason === 'DELETED') return
  const { nextRunAt, nextSlotAt } = state
  const { kind } = definition.schedule
  const followsWallTime = (kind === 'CRON' || kind === 'RRULE') && definition.timeZone !== 'UTC'
  const hasMoved = followsWallTime && moveOccurrences(activity, uow.now)
  if (hasMoved || nextSlotAt !== null) {
    if (hasMoved && nextSlotAt !== null)
      state.nextSlotAt = Math.max(nextSlotAt - FARTHEST, (state.lastOccurrenceAt ?? -Infinity) + 1)
    // One that has moved into the past is not late: it is due now.
    const notBefore = Math.min(uow.now, nextRunAt ?? Infinity)
    if (state.disabledReason === null) aim(uow, activity, state.nextOccurrenceAt, notBefore)
    else aimPastPause(uow, activity)
    activity.ran ||= state.nextRunAt !== nextRunAt
  }
  reconsiderDeferral(uow, activity)
}

/** Returns whether the next occurrence has moved. */
function moveOccurrences(activity: LockedActivity, now: number): boolean {
  const { state, definition } = activity
  const recurrence = recurrenceOf(definition)!
  const { lastOccurrenceAt: last, nextOccurrenceAt: next } = state
  const common = commonMove(recurrence, last, next)
  const nextMove = next === null ? 0 : moveOf(recurrence, next, common)
  const moved = (at: number) => at + moveOf(recurrence, at, Math.abs(at - (next ?? Infinity)) < NEARBY ? nextMove : 0)
  if (state.marks) state.marks = [...new Set(state.marks.map(moved))].sort((a, b) => a - b)
  const settled = state.settledAhead ?? []
  state.settledAhead = null
  settleAhead(
    activity,
    settled.map(([first, end]): Span => [moved(first), moved(end)]),
  )
  if (last !== null) {
    const lastMoved = last + moveOf(recurrence, last, common)
    if (lastMoved > last && lastMoved < (next ?? Infinity) + nextMove) settleAhead(activity, [[last, lastMoved]])
  }
  if (next === null) return false
  // An instant that has a run cannot have a second, so an occurrence that would move there fires once more at its old time.
  const sameOne = next + nextMove > (last ?? -Infinity) ? next + nextMove : next
  const sooner = firstOccurrence(activity, Math.max(now, (state.disabledUntil ?? now) - 1)) ?? Infinity
  state.nextOccurrenceAt = nextMove === 0 || sameOne !== next ? Math.min(sameOne, sooner) : next
  return state.nextOccurrenceAt !== next
}
