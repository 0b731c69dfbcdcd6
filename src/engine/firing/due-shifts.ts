// Takes what is due from an activity whose calendars shift, for `due-occurrences.ts` to record.
import type { Span } from '../../db/entities/activity.js'
import { dueAt, FIRE, type Stretch, type Treatment } from '../activity/occurrences.js'
import { firstOccurrence, foldSettled, settleAhead } from '../activity/settled.js'
import { type Placed, type Slot, slotsOf } from '../activity/shifts.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

/** Bounds the list of originals in one record of missed occurrences. */
const MOST_SLOTS_A_RECORD = 5000

function stretchOf(at: number, occurrences: Placed[]): Stretch {
  const originals = occurrences.map(({ original }) => original).sort((a, b) => a - b)
  const stretch = { first: at, last: originals.at(-1)!, count: originals.length }
  return originals.length === 1 && originals[0] === at ? stretch : { ...stretch, originals }
}

function take({ now }: UnitOfWork, activity: LockedActivity, slots: Slot[]): void {
  const { state } = activity
  const spans = slots.flatMap(({ occurrences }) => occurrences.map(({ original }): Span => [original, original]))
  settleAhead(activity, spans)
  state.nextOccurrenceAt = firstOccurrence(activity, state.nextOccurrenceAt! - 1)
  state.nextSlotAt = Math.max(state.nextSlotAt!, slots.at(-1)!.at + 1)
  foldSettled(activity, now)
}

/** The next slot: its own occurrence if that is skipped or deferred, and as one all that fire in it. */
export function takeSlot(uow: UnitOfWork, activity: LockedActivity): { stretch: Stretch; treatment: Treatment }[] {
  const slot = slotsOf(uow.configCache, activity.definition, activity.state).next().value!
  // A calendar has changed, and this server knows of it before the activity does.
  if (slot.at > uow.now) return []
  take(uow, activity, [slot])
  const firing = slot.occurrences.filter(({ treatment }) => treatment.kind === 'fire')
  const held = slot.occurrences.filter(({ treatment }) => treatment.kind !== 'fire')
  return [
    ...held.map((placed) => ({ stretch: stretchOf(slot.at, [placed]), treatment: placed.treatment })),
    ...(firing.length > 0 ? [{ stretch: stretchOf(slot.at, firing), treatment: FIRE }] : []),
  ]
}

/** The slots that are due by `by`, less the `spare` latest. */
export function takeOverdueSlots(uow: UnitOfWork, activity: LockedActivity, by: number, spare: number): Stretch[] {
  const { id, state, definition } = activity
  const overdue: Slot[] = []
  let following = Infinity
  for (const slot of slotsOf(uow.configCache, definition, state)) {
    if (slot.at > by) {
      following = slot.at
      break
    }
    overdue.push(slot)
  }
  if (overdue.length > 0 && dueAt(id, definition, overdue.at(-1)!.at, following) > by) overdue.pop()
  const dropped = overdue.slice(0, Math.max(0, overdue.length - spare))
  if (dropped.length > 0) take(uow, activity, dropped)
  const stretches: Stretch[] = []
  for (let start = 0; start < dropped.length; start += MOST_SLOTS_A_RECORD) {
    const slots = dropped.slice(start, start + MOST_SLOTS_A_RECORD)
    stretches.push(
      stretchOf(
        slots[0]!.at,
        slots.flatMap(({ occurrences }) => occurrences),
      ),
    )
  }
  return stretches
}
