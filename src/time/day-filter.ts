import { firstDayOf, mod, type Month, monthOf, weekdayOf } from './civil.js'
import type { WeekdayRule } from './cron-syntax.js'

/** What a date must be, in terms that cron and RRULE share. A negative position counts from the end. */
export interface DayFilter {
  months?: number[] | null
  monthDays?: number[] | null
  /** More days of the month, each of which stands for the nearest Monday to Friday. */
  nearestWeekdays?: number[]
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
  if (
    monthDays &&
    !isListed(monthDays, day - month.firstDay, month.length) &&
    !filter.nearestWeekdays?.some((position) => nearestWeekday(position, month) === day)
  )
    return false
  if (weekdays && !matchesWeekday(weekdays, day, filter.nthInYear ? yearOf(month.year) : month)) return false
  if (yearDays) {
    const year = yearOf(month.year)
    if (!isListed(yearDays, day - year.firstDay, year.length)) return false
  }
  return !weeks || matchesWeek(weeks, day, filter.weekStart ?? 1)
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

/** It never leaves the month. Null when the month has no such day. */
function nearestWeekday(position: number, { firstDay, length }: Span): number | null {
  if (Math.abs(position) > length) return null
  const index = position > 0 ? position - 1 : length + position
  const day = firstDay + index
  if (weekdayOf(day) === 6) return index === 0 ? day + 2 : day - 1
  if (weekdayOf(day) === 0) return index === length - 1 ? day - 2 : day + 1
  return day
}

function matchesWeekday(rules: WeekdayRule[], day: number, { firstDay, length }: Span): boolean {
  const weekday = weekdayOf(day)
  const fromStart = Math.floor((day - firstDay) / 7) + 1
  const fromEnd = Math.floor((day - firstDay - length) / 7)
  return rules.some((rule) => rule.weekday === weekday && (!rule.nth || rule.nth === fromStart || rule.nth === fromEnd))
}

/** A week belongs to the year that has its fourth day. */
const fourthDayOfWeek = (day: number, weekStart: number) => day - mod(weekdayOf(day) - weekStart, 7) + 3

/** The year whose weeks the day is counted among. */
export function weekYearOf(day: number, weekStart: number): number {
  const { year } = monthOf(day)
  const { firstDay, length } = yearOf(year)
  return year + Math.floor((fourthDayOfWeek(day, weekStart) - firstDay) / length)
}

/** The first day of the year's week 1, which always has 4 January. */
export const firstDayOfWeekYear = (year: number, weekStart: number) =>
  fourthDayOfWeek(firstDayOf(year, 1) + 3, weekStart) - 3

export function matchesWeek(weeks: number[], day: number, weekStart: number): boolean {
  const { firstDay, length } = yearOf(weekYearOf(day, weekStart))
  const index = fourthDayOfWeek(day, weekStart) - firstDay
  return weeks.includes(Math.floor(index / 7) + 1) || weeks.includes(Math.floor((index - length) / 7))
}
