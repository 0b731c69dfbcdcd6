// Calendars that move an occurrence to another day. Moved occurrences leave their order, so an activity that shifts
// goes by slots: the instants at which something of it is settled. Pure.
import { LRUCache } from 'lru-cache'
import TinyQueue from 'tinyqueue'
import { calendarOf } from '../../catalog/calendars.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { ActivityState, Span } from '../../db/entities/activity.js'
import type { CalendarRule, When } from '../../model/definition.js'
import { instant } from '../../model/text.js'
import type { CompiledCalendar } from '../../time/calendar.js'
import { DAY } from '../../time/civil.js'
import { zoneNamed } from '../../time/zone.js'
import { FIRE, recurrenceOf, type Treatment, treatmentOf } from './occurrences.js'
import { spanAround } from './settled.js'

export const MOST_DAYS_SHIFTED = 31
/** The farthest that an occurrence moves, with room for a change of the clocks. */
export const SHIFT_REACH = (MOST_DAYS_SHIFTED + 1) * DAY

export const directionOf = ({ calendars }: When) => calendars?.find(({ shift }) => shift)?.shift

/** An occurrence, and where it is settled. */
export interface Placed {
  original: number
  at: number
  treatment: Treatment
  /** The code of the calendar that moves it, unless that has stopped covering it while it waited. */
  movedBy?: string
}

export interface Slot {
  at: number
  /** Ascending by their original times. Only one that has not moved may be skipped or deferred. */
  occurrences: Placed[]
}

/** What is left to settle. No occurrence is moved to a time before `nextSlotAt`. */
export type Unsettled = Pick<ActivityState, 'nextOccurrenceAt' | 'nextSlotAt' | 'marks' | 'settledAhead'>

// Each firing looks through the month ahead again, and a large calendar takes milliseconds over one instant.
const answers = new WeakMap<CompiledCalendar, LRUCache<number, boolean>>()

function covers(configCache: ConfigCache, { code }: CalendarRule, at: number): boolean {
  const calendar = calendarOf(configCache, code)
  if (!calendar) return false
  if (!answers.has(calendar))
    answers.set(calendar, new LRUCache({ max: 10_000, memoMethod: (asked) => calendar.holds(asked) }))
  return answers.get(calendar)!.memo(at)
}

const calendarNamed = (code: string | undefined) => (code === undefined ? 'A calendar' : `The calendar "${code}"`)

/** A mark and a skipping calendar win over a shifting one, and that wins over a deferring one. */
export function place(
  configCache: ConfigCache,
  when: When,
  marks: number[] | null,
  original: number,
  from: number,
): Placed {
  const calendars = when.calendars!
  const stays = (treatment: Treatment) => ({ original, at: original, treatment })
  const inside = calendars.filter((rule) => covers(configCache, rule, original))
  const isMarked = marks?.includes(original)
  if (isMarked || inside.some(({ defer, shift }) => !defer && !shift))
    return stays(treatmentOf(configCache, when, marks, original))
  const isForward = directionOf(when) === 'NEXT_DAY'
  const shifting = inside.find(({ shift }) => shift)
  // Its own time has gone by while it waited, so it needs a later day even if its holiday has been removed since.
  const hasWaited = isForward && original < from
  if (!shifting && !hasWaited) return stays(inside.length === 0 ? FIRE : treatmentOf(configCache, when, null, original))

  const subject = calendarNamed(shifting?.code)
  const skipped = (how: string) =>
    stays({ kind: 'skip', reason: 'CALENDAR', message: `${subject} would move it ${how}.` })
  const zone = zoneNamed(when.timeZone)
  const wall = zone.wallAt(original)
  for (let days = 1; days <= MOST_DAYS_SHIFTED; days++) {
    const at = zone.instantOf(wall + (isForward ? days : -days) * DAY)
    if ((isForward && at < from) || calendars.some((rule) => covers(configCache, rule, at))) continue
    if (at < from) return skipped(`into the past, to ${instant(at)}`)
    return { original, at, treatment: FIRE, movedBy: shifting?.code }
  }
  return skipped(`by more than ${MOST_DAYS_SHIFTED} days`)
}

/** The slots to come, in order. */
export function* slotsOf(configCache: ConfigCache, when: When, unsettled: Unsettled): Generator<Slot, undefined> {
  const { marks, settledAhead, nextSlotAt } = unsettled
  const recurrence = recurrenceOf(when)!
  const reach = directionOf(when) === 'PREVIOUS_DAY' ? SHIFT_REACH : 0
  const placed = new TinyQueue<Placed>([], (a, b) => a.at - b.at || a.original - b.original)
  let next = unsettled.nextOccurrenceAt
  while (true) {
    for (; next !== null && next - reach <= (placed.peek()?.at ?? Infinity); next = recurrence.next(next))
      if (!spanAround(settledAhead, next)) placed.push(place(configCache, when, marks, next, nextSlotAt ?? -Infinity))
    const at = placed.peek()?.at
    if (at === undefined) return
    const occurrences: Placed[] = []
    while (placed.peek()?.at === at) occurrences.push(placed.pop()!)
    yield { at, occurrences }
  }
}

/** The unsettled occurrences that are moved into a span of time. */
export function movedInto(
  configCache: ConfigCache,
  when: When,
  unsettled: Unsettled,
  [first, last]: Span,
  now: number,
): Placed[] {
  if (!directionOf(when) || unsettled.nextOccurrenceAt === null) return []
  const after = Math.max(first - SHIFT_REACH, unsettled.nextOccurrenceAt - 1)
  const from = Math.min(unsettled.nextSlotAt ?? Infinity, now + 1)
  const recurrence = recurrenceOf(when)!
  const moved: Placed[] = []
  for (let at = recurrence.next(after); at !== null && at <= last + SHIFT_REACH; at = recurrence.next(at)) {
    const placed = place(configCache, when, unsettled.marks, at, from)
    if (placed.at !== at && placed.at >= first && placed.at <= last && !spanAround(unsettled.settledAhead, at))
      moved.push(placed)
  }
  return moved
}

/** In words, what moved an occurrence. */
export const describeShift = ({ original, at, movedBy }: Placed) =>
  `${calendarNamed(movedBy)} moves it from ${instant(original)} to ${instant(at)}.`
