// From what a caller says about time to a checked `When`.
import { isDeepStrictEqual } from 'node:util'
import type { ConfigCache } from '../../db/config-cache.js'
import { directionOf, recurrenceOf } from '../../engine/index.js'
import { type After, isTriggered, type Schedule, type When } from '../../model/definition.js'
import { ACTIVE_STATUSES } from '../../model/enums.js'
import type { ScheduleInput, WhenInput } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import { invalid, notFound, tooLarge, within } from '../../model/refusal.js'
import { instant, quoted, readKey, readList, readName, readText } from '../../model/text.js'
import { DAY } from '../../time/civil.js'
import { defaultStartAt } from '../../time/recurrence.js'
import { canonicalZone } from '../../time/zone.js'
import { readEventPattern } from '../../triggers/event-pattern.js'

const MOST_SHIFTING_A_DAY = 100
const DAYS_CHECKED = 366

/** An absent field keeps the stored value, and null resets it. */
export const keep = <T>(given: T | null | undefined, stored: T | undefined): T | undefined =>
  given === undefined ? stored : (given ?? undefined)

/** `linkFollowers` finds the source of a key that is new. */
function readAfter(input: NonNullable<ScheduleInput['after']>, stored: Schedule | undefined): After {
  const key = readKey(input.key, ['key'])
  const on = [...new Set(input.on ?? ['SUCCEEDED' as const])]
  if (on.length === 0) throw invalid(['on'], 'It is empty. Name at least one status, such as SUCCEEDED.')
  const active = on.find((status) => ACTIVE_STATUSES.includes(status))
  if (active) throw invalid(['on'], `No run ends as ${active}. Name final statuses, such as SUCCEEDED or FAILED.`)
  return { kind: 'AFTER', key, sourceId: stored?.kind === 'AFTER' && stored.key === key ? stored.sourceId : '', on }
}

function readSchedule({ cron, rrule, every, runAt, onEvent, after }: ScheduleInput, stored?: Schedule): Schedule {
  const kinds = [cron, rrule, every, runAt, onEvent, after].filter((kind) => kind != null).length
  if (kinds !== 1)
    throw invalid(
      [],
      `A schedule has exactly one of cron, runAt, rrule, every, onEvent and after, and this has ${kinds}.`,
    )
  if (cron != null) return { kind: 'CRON', cron: readText(cron, ['cron']).trim().replace(/\s+/g, ' ') }
  if (rrule != null) return { kind: 'RRULE', rrule: readText(rrule, ['rrule']).trim() }
  if (runAt != null) return { kind: 'ONCE', runAt }
  if (every != null) {
    if (every < 1000) throw invalid(['every'], `${every}ms is below the shortest interval. Give 1s or more.`)
    return { kind: 'EVERY', every }
  }
  if (after != null) return within(['after'], () => readAfter(after, stored))
  return { kind: 'EVENT', ...within(['onEvent'], () => readEventPattern(onEvent!)) }
}

function readCalendars(input: NonNullable<WhenInput['calendars']>, configCache: ConfigCache): When['calendars'] {
  const direction = input.find(({ shift }) => shift)?.shift
  const calendars = readList(input, ['calendars'], ({ code, defer, shift }, field) => {
    if (!configCache.calendars.has(readName(code, [...field, 'code']))) {
      throw notFound([...field, 'code'], `calendar ${quoted(code)}. An admin creates one with saveCalendar`)
    }
    if (shift && defer)
      throw invalid(
        [...field, 'shift'],
        'A calendar either defers an occurrence or shifts it. Leave out one of the two.',
      )
    if (shift && shift !== direction)
      throw invalid(
        [...field, 'shift'],
        `An activity shifts in one direction, and an earlier calendar has ${direction}. Give all the same one.`,
      )
    return { code, defer: defer ?? false, ...(shift && { shift }) }
  })
  return calendars.length > 0 ? calendars : undefined
}

/** Finding the next slot looks at each occurrence of a month, and those that are moved are stored one by one. */
function checkShifting(when: When, now: number): void {
  const recurrence = recurrenceOf(when)
  if (!recurrence)
    throw invalid(
      ['calendars'],
      'A shift moves a timed occurrence, and an event has none. Use `defer` to make it wait.',
    )
  for (let at = recurrence.next(now); at !== null; at = recurrence.next(at + DAY - 1)) {
    const count = recurrence.count(at - 1, at + DAY - 1)
    if (count > MOST_SHIFTING_A_DAY) {
      throw tooLarge(
        ['calendars'],
        `The schedule has ${count} occurrences in the day from ${instant(at)}, and the limit with a calendar that shifts is ${MOST_SHIFTING_A_DAY}. Fire less often, or skip or defer instead.`,
      )
    }
    if (at > now + DAYS_CHECKED * DAY) return
  }
}

/** `base` is what absent fields keep, and `stored` what the activity has now. `now` stands for its creation or change. */
export function readWhen(
  input: WhenInput,
  base: Partial<When>,
  stored: When | undefined,
  configCache: ConfigCache,
  now: number,
): When {
  if (input.schedule === null)
    throw invalid(['schedule'], 'An activity needs a schedule. Leave the field out to keep the stored one.')
  const schedule = input.schedule
    ? within(['schedule'], () => readSchedule(input.schedule!, stored?.schedule))
    : base.schedule!
  const zone = keep(input.timeZone, base.timeZone)
  const timeZone = zone === undefined ? 'UTC' : within([], () => canonicalZone(zone))

  let startAt = keep(input.startAt, stored?.startAt)
  let startAtIsDefault = startAt === stored?.startAt ? stored?.startAtIsDefault : undefined
  const sameRule =
    isDeepStrictEqual(schedule, stored?.schedule) && (schedule.kind !== 'RRULE' || timeZone === stored?.timeZone)
  if (input.startAt === null && stored?.startAtIsDefault && sameRule) ({ startAt, startAtIsDefault } = stored)
  // A default that was made for another schedule would only hold this one back.
  if (startAt === undefined || (startAtIsDefault && !sameRule)) {
    startAt = isTriggered(schedule) ? undefined : within([], () => defaultStartAt(schedule, timeZone, now))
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
    calendars: input.calendars === undefined ? base.calendars : readCalendars(input.calendars ?? [], configCache),
    jitter: keep(input.jitter, base.jitter) || undefined,
  })
  if (when.endAt !== undefined && !startAtIsDefault && when.endAt < (startAt ?? -Infinity)) {
    throw invalid(['endAt'], `${instant(when.endAt)} is before startAt, ${instant(startAt!)}. Give a later end.`)
  }
  if (isTriggered(schedule) && when.jitter)
    throw invalid(['jitter'], 'Jitter spreads timed firings, and an event fires when it arrives. Set it to null.')
  within([], () => recurrenceOf(when))
  if (directionOf(when)) checkShifting(when, now)
  return when
}
