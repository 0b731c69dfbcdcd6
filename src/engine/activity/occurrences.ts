// When an activity's occurrences are, and what calendars and marks do to them. Firing, previews and `explain` all
// ask here. Pure.
import { calendarOf } from '../../catalog/calendars.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { Span } from '../../db/entities/activity.js'
import { isTriggered, type When } from '../../model/definition.js'
import { instant } from '../../model/text.js'
import { compileRecurrence, type Recurrence, type Timing } from '../../time/recurrence.js'
import { jitterOf } from './jitter.js'

const MOST_DEFERRALS = 20

export function timingOf({ schedule, timeZone, startAt, endAt, dstGap, dstRepeat }: When): Timing | null {
  return isTriggered(schedule) ? null : { rule: schedule, timeZone, startAt, endAt, dstGap, dstRepeat }
}

/** Null for an activity that waits for events. */
export function recurrenceOf(when: When): Recurrence | null {
  const timing = timingOf(when)
  return timing && compileRecurrence(timing)
}

/** The occurrence's nominal time plus its jitter, which is fixed by the activity and stays short of the next one. */
export function dueAt(activityId: string, when: When, nominal: number, following?: number): number {
  if (!when.jitter) return nominal
  const room = Math.min(when.jitter, (following ?? recurrenceOf(when)?.next(nominal) ?? Infinity) - nominal)
  return nominal + jitterOf(activityId, nominal, room)
}

export type Treatment =
  | { kind: 'fire' }
  | { kind: 'skip'; reason: 'CALENDAR' | 'MARKED'; message: string }
  | { kind: 'defer'; until: number; message: string }

export const FIRE: Treatment = { kind: 'fire' }

/** `shifts.ts` moves what a shifting calendar covers. Here such a calendar only makes a deferral that ends in it go on. */
export function treatmentOf(configCache: ConfigCache, when: When, marks: number[] | null, at: number): Treatment {
  if (marks?.includes(at))
    return { kind: 'skip', reason: 'MARKED', message: 'This occurrence was marked to be skipped.' }
  if (!when.calendars) return FIRE
  let treatment: Treatment = FIRE
  let deferring: string | undefined
  // The end of one calendar's period may lie inside another's.
  for (let moment = at, round = 0; round < MOST_DEFERRALS; round++) {
    const inside = when.calendars.filter(({ code }) => calendarOf(configCache, code)?.holds(moment))
    const skipping = inside.find(({ defer, shift }) => !defer && !shift)
    if (skipping) {
      const how = moment === at ? 'It falls' : `It would be deferred to ${instant(moment)}, which is`
      return { kind: 'skip', reason: 'CALENDAR', message: `${how} inside the calendar "${skipping.code}".` }
    }
    // A calendar that goes on past its own end has no end in sight. The occurrence is judged again when it gets there.
    if (inside.length === 0 || inside.some(({ code }) => code === deferring)) break
    const longest = inside
      .map(({ code }) => ({ code, end: calendarOf(configCache, code)!.endOfPeriod(moment)! }))
      .reduce((a, b) => (b.end > a.end ? b : a))
    deferring = longest.code
    moment = longest.end
    treatment = {
      kind: 'defer',
      until: moment,
      message: `The calendar "${longest.code}" defers it to ${instant(moment)}.`,
    }
  }
  return treatment
}

/** Occurrences in a row that share one record. */
export interface Stretch {
  first: number
  last: number
  count: number
  /** With these it covers no others, and `first` is the time that they were moved to. */
  originals?: number[]
}

/** The occurrence that begins the span and the others in it that are due by `by`, less the `spare` latest. Null if none is left. */
export function stretchFrom(
  activityId: string,
  when: When,
  [first, through]: Span,
  by: number,
  spare: number,
): Stretch | null {
  const recurrence = recurrenceOf(when)!
  const latest = [first, ...recurrence.latest(first, through, spare + 2)]
  if (dueAt(activityId, when, latest.at(-1)!) > by) latest.pop()
  const last = latest.at(-1 - spare)
  return last === undefined ? null : { first, last, count: 1 + recurrence.count(first, last) }
}
