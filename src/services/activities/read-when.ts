// From what a caller says about time to a checked `When`.
import { isDeepStrictEqual } from 'node:util'
import type { Rules } from '../../db/rules.js'
import { recurrenceOf } from '../../engine/timeline.js'
import type { Schedule, When } from '../../model/definition.js'
import type { ScheduleInput, WhenInput } from '../../model/inputs.js'
import { readDocument, withoutBlanks } from '../../model/json.js'
import { invalid, notFound, within } from '../../model/refusal.js'
import { instant, quoted, readList, readName, readText } from '../../model/text.js'
import { defaultStartAt } from '../../time/recurrence.js'
import { canonicalZone } from '../../time/zone.js'

/** An absent field keeps the stored value, and null resets it. */
export const keep = <T>(given: T | null | undefined, stored: T | undefined): T | undefined =>
  given === undefined ? stored : (given ?? undefined)

function readSchedule({ cron, rrule, every, runAt, onEvent }: ScheduleInput): Schedule {
  const kinds = [cron, rrule, every, runAt, onEvent].filter((kind) => kind != null).length
  if (kinds !== 1)
    throw invalid([], `A schedule has exactly one of cron, runAt, rrule, every and onEvent, and this has ${kinds}.`)
  if (cron != null) return { kind: 'CRON', cron: readText(cron, ['cron']).trim().replace(/\s+/g, ' ') }
  if (rrule != null) return { kind: 'RRULE', rrule: readText(rrule, ['rrule']).trim() }
  if (runAt != null) return { kind: 'ONCE', runAt }
  if (every != null) {
    if (every < 1000) throw invalid(['every'], `${every}ms is below the shortest interval. Give 1s or more.`)
    return { kind: 'EVERY', every }
  }
  const { source, type, match } = onEvent!
  return withoutBlanks<Extract<Schedule, { kind: 'EVENT' }>>({
    kind: 'EVENT',
    source: readEventName(source, ['onEvent', 'source']),
    type: type == null ? null : readEventName(type, ['onEvent', 'type']),
    match: readDocument(match, ['onEvent', 'match']),
  })
}

/** A source, a type or an id of an event. It may be a URI, and so longer than a name. */
export function readEventName(text: string, field: string[]): string {
  if (text.trim() === '') throw invalid(field, 'It is blank. Give it a value.')
  return readText(text, field)
}

function readCalendars(input: NonNullable<WhenInput['calendars']>, rules: Rules): When['calendars'] {
  const calendars = readList(input, ['calendars'], ({ code, defer }, field) => {
    if (!rules.calendars.has(readName(code, [...field, 'code']))) {
      throw notFound([...field, 'code'], `calendar ${quoted(code)}. An admin creates one with saveCalendar`)
    }
    return { code, defer: defer ?? false }
  })
  return calendars.length > 0 ? calendars : undefined
}

/** `base` is what absent fields keep, and `stored` what the activity has now. `now` stands for its creation or change. */
export function readWhen(
  input: WhenInput,
  base: Partial<When>,
  stored: When | undefined,
  rules: Rules,
  now: number,
): When {
  if (input.schedule === null)
    throw invalid(['schedule'], 'An activity needs a schedule. Leave the field out to keep the stored one.')
  const schedule = input.schedule ? within(['schedule'], () => readSchedule(input.schedule!)) : base.schedule!
  const zone = keep(input.timeZone, base.timeZone)
  const timeZone = zone === undefined ? 'UTC' : within([], () => canonicalZone(zone))

  let startAt = keep(input.startAt, stored?.startAt)
  let startAtIsDefault = startAt === stored?.startAt ? stored?.startAtIsDefault : undefined
  const sameRule =
    isDeepStrictEqual(schedule, stored?.schedule) && (schedule.kind !== 'RRULE' || timeZone === stored?.timeZone)
  if (input.startAt === null && stored?.startAtIsDefault && sameRule) ({ startAt, startAtIsDefault } = stored)
  // A default that was made for another schedule would only hold this one back.
  if (startAt === undefined || (startAtIsDefault && !sameRule)) {
    startAt = schedule.kind === 'EVENT' ? undefined : within([], () => defaultStartAt(schedule, timeZone, now))
    startAtIsDefault = startAt === undefined ? undefined : true
  }

  const when = withoutBlanks<When>({
    schedule,
    timeZone,
    startAt,
    startAtIsDefault,
    endAt: keep(input.endAt, base.endAt),
    dstGap: keep(input.dstGap, base.dstGap) ?? 'RUN_AFTER',
    dstRepeat: keep(input.dstRepeat, base.dstRepeat) ?? 'FIRST',
    calendars: input.calendars === undefined ? base.calendars : readCalendars(input.calendars ?? [], rules),
    jitter: keep(input.jitter, base.jitter) || undefined,
  })
  if (when.endAt !== undefined && !startAtIsDefault && when.endAt < (startAt ?? -Infinity)) {
    throw invalid(['endAt'], `${instant(when.endAt)} is before startAt, ${instant(startAt!)}. Give a later end.`)
  }
  if (schedule.kind === 'EVENT' && when.jitter)
    throw invalid(['jitter'], 'Jitter spreads timed firings, and an event fires when it arrives. Set it to null.')
  within([], () => recurrenceOf(when))
  return when
}
