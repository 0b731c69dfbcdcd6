import { firstDayOf, mod, type Month, monthOf, weekdayOf } from './civil.js'
import type { WeekdayRule } from './cron-syntax.js'

/** What a date must be, in terms that cron and RRULE share. A negative position counts from the end. */
export interface DayFilter {
  months?: number[] | null
  monthDays?: number[] | null
  yearDays?: number[] | null
  weeks?: number[] | null
  weekdays?: WeekdayRule[] | null
  /** Whether the 20th Monday is that of the year, not of the month. */
  nthInYear?: boolean
  weekStart?: number
}

export function matchesDay(filter: DayFilter, day: number): boolean {
  const { months, monthDays, yearDays, weeks, weekdays } = filter
  const month = monthOf(day)
  if (months && !months.includes(month.month)) return false
  if (monthDays && !isListed(monthDays, day - month.firstDay, month.length)) return false
  if (weekdays && !matchesWeekday(weekdays, day, filter.nthInYear ? yearOf(month.year) : month)) return false
  if (yearDays) {
    const year = yearOf(month.year)
    if (!isListed(yearDays, day - year.firstDay, year.length)) return false
  }
  return !weeks || matchesWeek(weeks, day, month.year, filter.weekStart ?? 1)
}

/** `day`, or the first later day that is in one of the filter's months. */
export function skipMonths({ months }: DayFilter, day: number): number {
  if (!months) return day
  const { year, month } = monthOf(day)
  const next = months.find((listed) => listed >= month) ?? months[0]! + 12
  return next === month ? day : firstDayOf(year, next)
}

type Span = Pick<Month, 'firstDay' | 'length'>

const years: Span[] = []

function yearOf(year: number): Span {
  return (years[year] ??= { firstDay: firstDayOf(year, 1), length: firstDayOf(year + 1, 1) - firstDayOf(year, 1) })
}

function isListed(positions: number[], index: number, length: number): boolean {
  return positions.includes(index + 1) || positions.includes(index - length)
}

function matchesWeekday(rules: WeekdayRule[], day: number, { firstDay, length }: Span): boolean {
  const weekday = weekdayOf(day)
  const fromStart = Math.floor((day - firstDay) / 7) + 1
  const fromEnd = Math.floor((day - firstDay - length) / 7)
  return rules.some((rule) => rule.weekday === weekday && (!rule.nth || rule.nth === fromStart || rule.nth === fromEnd))
}

function matchesWeek(weeks: number[], day: number, year: number, weekStart: number): boolean {
  // A week belongs to the year that has its fourth day.
  const fourth = day - mod(weekdayOf(day) - weekStart, 7) + 3
  const own = yearOf(year)
  const { firstDay, length } = yearOf(year + Math.floor((fourth - own.firstDay) / own.length))
  const index = fourth - firstDay
  return weeks.includes(Math.floor(index / 7) + 1) || weeks.includes(Math.floor((index - length) / 7))
}
