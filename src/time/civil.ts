// A *wall time* is what a clock shows, as the milliseconds that UTC would give that reading.
// A *day* is a date, as the number of days since 1970-01-01.

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** The instants that RFC 3339 can write: from the year 1, and before the year 10000. */
export const START_OF_TIME = Date.parse('0001-01-01T00:00:00Z')
export const END_OF_TIME = Date.UTC(10000, 0, 1)

export const WEEKDAY_NAMES = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']
export const MONTH_NAMES = [
  ...['January', 'February', 'March', 'April', 'May', 'June'],
  ...['July', 'August', 'September', 'October', 'November', 'December'],
]

export interface Month {
  year: number
  /** 1 to 12. */
  month: number
  firstDay: number
  length: number
}

/** The remainder that is never negative. */
export function mod(value: number, divisor: number): number {
  return ((value % divisor) + divisor) % divisor
}

export function dayOf(wall: number): number {
  return Math.floor(wall / DAY)
}

/** 0 is Sunday. */
export function weekdayOf(day: number): number {
  return mod(day + 4, 7)
}

/** A month past 12 runs on into later years. */
export function firstDayOf(year: number, month: number): number {
  // Date.UTC reads the years 0 to 99 as 19xx; the calendar repeats every 400 years, which are 146,097 days.
  return Date.UTC(year + 400, month - 1, 1) / DAY - 146_097
}

let recent: Month = { year: 1970, month: 1, firstDay: 0, length: 31 }

export function monthOf(day: number): Month {
  // Searches go day by day, so nearly every call is about the month of the call before.
  if (day >= recent.firstDay && day < recent.firstDay + recent.length) return recent
  const date = new Date(day * DAY)
  const year = date.getUTCFullYear()
  const month = date.getUTCMonth() + 1
  const firstDay = day - date.getUTCDate() + 1
  return (recent = { year, month, firstDay, length: firstDayOf(year, month + 1) - firstDay })
}

/** Reads YYYY-MM-DDTHH:MM:SS; null when no calendar or clock has that reading. */
export function parseWall(text: string): number | null {
  const wall = Date.parse(`${text}Z`)
  // Date.parse rolls 30 February over into March.
  return Number.isNaN(wall) || formatWall(wall) !== text ? null : wall
}

const twoDigits = (value: number) => (value < 10 ? `0${value}` : `${value}`)

/** YYYY-MM-DDTHH:MM:SS, with milliseconds only when there are some. */
export function formatWall(wall: number): string {
  const day = dayOf(wall)
  const { year, month, firstDay } = monthOf(day)
  if (!(year >= 1000 && year <= 9999) || wall % SECOND !== 0)
    return new Date(wall).toISOString().replace(/(\.000)?Z$/, '')
  // A preview writes thousands of these, and Date takes several times as long.
  return `${year}-${twoDigits(month)}-${twoDigits(day - firstDay + 1)}T${formatClock(wall).padEnd(8, ':00')}`
}

/** HH:MM, with seconds only when there are some. */
export function formatClock(wall: number): string {
  const seconds = Math.floor(mod(wall, DAY) / SECOND)
  const clock = `${twoDigits(Math.floor(seconds / 3600))}:${twoDigits(Math.floor(seconds / 60) % 60)}`
  return seconds % 60 === 0 ? clock : `${clock}:${twoDigits(seconds % 60)}`
}

/** The whole numbers from `first` to `last`. */
export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index)
}

export function ascending(values: Iterable<number>): number[] {
  return [...new Set(values)].sort((a, b) => a - b)
}

/** How many of the sorted `values` are below `limit`, which is also the index of the first that is not. */
export function countBelow(values: ArrayLike<number>, limit: number): number {
  let low = 0
  let high = values.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (values[middle]! < limit) low = middle + 1
    else high = middle
  }
  return low
}
