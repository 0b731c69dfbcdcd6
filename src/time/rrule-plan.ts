import { LRUCache } from 'lru-cache'
import { ascending, DAY, dayOf, firstDayOf, HOUR, MINUTE, mod, monthOf, SECOND, weekdayOf } from './civil.js'
import { type DayFilter, firstDayOfWeekYear, matchesDay, matchesWeek, skipMonths, weekYearOf } from './day-filter.js'
import type { Frequency, Rrule } from './rrule-syntax.js'
import { type DayPlan, NO_TIMES } from './wall-times.js'
import { spend } from './work-meter.js'

/** The length of each period that is shorter than a day. */
export const SHORT_PERIODS: Partial<Record<Frequency, number>> = { SECONDLY: SECOND, MINUTELY: MINUTE, HOURLY: HOUR }

/** Shared between rules, because a table can hold every second of a day and rules often differ only in their start. */
const tables = new LRUCache<string, Int32Array>({
  maxSize: 32 * 2 ** 20,
  sizeCalculation: (table, key) => table.byteLength + key.length + 300,
})

/** The rule with what it leaves unsaid taken from its start, a wall time, as RFC 5545 has it. */
export function withDefaults(rule: Rrule, start: number): Rrule {
  const full = { ...rule }
  const { frequency } = rule
  const period = SHORT_PERIODS[frequency] ?? DAY
  const date = new Date(start)
  if (period > HOUR) full.hours ??= [date.getUTCHours()]
  if (period > MINUTE) full.minutes ??= [date.getUTCMinutes()]
  if (period > SECOND) full.seconds ??= [date.getUTCSeconds()]
  if (rule.weekdays || rule.monthDays || rule.yearDays) return full
  if (frequency === 'WEEKLY' || rule.weeks) full.weekdays = [{ weekday: date.getUTCDay() }]
  else if (frequency === 'MONTHLY' || frequency === 'YEARLY') full.monthDays = [date.getUTCDate()]
  if (frequency === 'YEARLY' && !rule.weeks) full.months ??= [date.getUTCMonth() + 1]
  return full
}

/** Which periods take part is found by arithmetic, so the age of a rule costs nothing. */
export function rrulePlan(given: Rrule, start: number): DayPlan {
  const rule = withDefaults(given, start)
  const { months, monthDays, yearDays, weeks, weekdays, weekStart } = rule
  const nthInYear = rule.frequency === 'YEARLY' && !months
  const filter = { months, monthDays, yearDays, weeks, weekdays, weekStart, nthInYear }
  const period = SHORT_PERIODS[rule.frequency] ?? (rule.frequency === 'DAILY' && rule.positions ? DAY : null)
  return period ? shortPeriodPlan(rule, filter, start, period) : longPeriodPlan(rule, filter, start)
}

/** For periods of a day or less, in each of which BYSETPOS picks the same offsets. */
function shortPeriodPlan(rule: Rrule, filter: DayFilter, start: number, period: number): DayPlan {
  const { interval, hours, minutes, seconds, positions } = rule
  const perDay = DAY / period
  const origin = Math.floor(start / period)
  /** How many periods after this day's midnight the next one that takes part begins. */
  const phaseOn = (day: number) => mod(origin - day * perDay, interval)
  const all = combine(period > HOUR ? hours : [0], period > MINUTE ? minutes : [0], period > SECOND ? seconds : [0])
  const offsets = positions ? pick(positions, all.length).map((index) => all[index]!) : all
  if (offsets.length === 0) return { timesOn: () => NO_TIMES, skipTo: () => Infinity }

  const allows = (values: number[] | undefined, size: number, time: number) =>
    !values || size < period || values.includes(Math.floor(time / size) % 60)
  const build = (phase: number) => {
    const times: number[] = []
    for (let time = phase * period; time < DAY; time += interval * period) {
      if (!allows(hours, HOUR, time) || !allows(minutes, MINUTE, time) || !allows(seconds, SECOND, time)) continue
      for (const offset of offsets) times.push(time + offset)
    }
    spend(Math.ceil((perDay / interval + times.length) / 4))
    return times
  }
  const key = [period, interval, hours, minutes, seconds, positions, ''].join(' ')
  // With few periods in a day, building their times costs less than looking them up.
  const isSparse = (perDay / interval) * offsets.length <= 4
  // A rule that never fires comes to the same few phases on every day of its search.
  const isBarren = new Uint8Array(Math.min(interval, perDay))
  return {
    timesOn(day) {
      if (!matchesDay(filter, day)) return NO_TIMES
      const phase = phaseOn(day)
      if (phase >= perDay || isBarren[phase]) return NO_TIMES
      const times = isSparse ? build(phase) : table(key + phase, () => build(phase))
      if (times.length === 0) isBarren[phase] = 1
      return times
    },
    skipTo(day) {
      const next = skipMonths(filter, day)
      return next + Math.floor(phaseOn(next) / perDay)
    },
  }
}

function longPeriodPlan(rule: Rrule, filter: DayFilter, start: number): DayPlan {
  const { interval, hours, minutes, seconds, positions } = rule
  const periods = periodsOf(rule)
  // Whoever starts a rule for week 20 on 1 January means that year, even if the day is in the last week of the one before.
  const startsOutsideWeeks = rule.weeks && !matchesWeek(rule.weeks, dayOf(start), rule.weekStart)
  const origin = startsOutsideWeeks ? monthOf(dayOf(start)).year : periods.indexOf(dayOf(start))
  const key = [hours, minutes, seconds].join(' ')
  const build = () => combine(hours, minutes, seconds)
  let picked = { index: NaN, days: new Map<number, number[]>() }

  const pickIn = (index: number, positions: number[]) => {
    const candidates: number[] = []
    const end = periods.firstDay(index + 1)
    for (let day = periods.firstDay(index); day < end; day++) if (matchesDay(filter, day)) candidates.push(day)
    const times = table(key, build)
    const days = new Map<number, number[]>()
    for (const place of pick(positions, candidates.length * times.length)) {
      const day = candidates[Math.floor(place / times.length)]!
      if (!days.has(day)) days.set(day, [])
      days.get(day)!.push(times[place % times.length]!)
    }
    return { index, days }
  }
  return {
    timesOn(day) {
      if (!matchesDay(filter, day)) return NO_TIMES
      const index = periods.indexOf(day)
      if (mod(origin - index, interval) !== 0) return NO_TIMES
      if (!positions) return table(key, build)
      if (picked.index !== index) picked = pickIn(index, positions)
      return picked.days.get(day) ?? NO_TIMES
    },
    skipTo(day) {
      const next = skipMonths(filter, day)
      if (interval === 1) return next
      const index = periods.indexOf(next)
      const ahead = mod(origin - index, interval)
      if (ahead === 0) return next
      // A month or a year too far off for Date has NaN as its first day.
      const firstDay = periods.firstDay(index + ahead)
      return Number.isNaN(firstDay) ? Infinity : firstDay
    },
  }
}

/** Numbers the days, weeks, months or years. */
function periodsOf({ frequency, weeks, weekStart }: Rrule): {
  indexOf(day: number): number
  firstDay(index: number): number
} {
  switch (frequency) {
    case 'YEARLY':
      if (weeks)
        return { indexOf: (day) => weekYearOf(day, weekStart), firstDay: (year) => firstDayOfWeekYear(year, weekStart) }
      return { indexOf: (day) => monthOf(day).year, firstDay: (year) => firstDayOf(year, 1) }
    case 'MONTHLY':
      return {
        indexOf: (day) => monthOf(day).year * 12 + monthOf(day).month,
        firstDay: (index) => firstDayOf(0, index),
      }
    case 'WEEKLY': {
      const shift = weekStart - weekdayOf(0)
      return { indexOf: (day) => Math.floor((day - shift) / 7), firstDay: (index) => index * 7 + shift }
    }
    default:
      return { indexOf: (day) => day, firstDay: (day) => day }
  }
}

function table(key: string, build: () => number[]): Int32Array {
  let times = tables.get(key)
  if (!times) tables.set(key, (times = Int32Array.from(build())))
  return times
}

/** Every time of day that the three lists make, ascending. */
export function combine(hours = [0], minutes = [0], seconds = [0]): number[] {
  const times: number[] = []
  for (const hour of hours) {
    for (const minute of minutes)
      for (const second of seconds) times.push(hour * HOUR + minute * MINUTE + second * SECOND)
  }
  spend(times.length >> 2)
  return times
}

/** The indexes that BYSETPOS picks among `length` candidates. */
function pick(positions: number[], length: number): number[] {
  const within = positions.filter((position) => Math.abs(position) <= length)
  return ascending(within.map((position) => (position > 0 ? position - 1 : length + position)))
}
