import { countBelow, DAY, dayOf, MINUTE } from './civil.js'
import type { Cron } from './cron-syntax.js'
import { matchesDay } from './day-filter.js'
import { BoundedRecurrence, type Series } from './series.js'
import type { Zone } from './zone.js'

/** The instants in [from, to). */
export interface Period {
  from: number
  to: number
}

/** One source of a calendar's time. It answers an instant up to which it covers everything from `at`, or else `at`. */
export type Cover = (at: number) => number

/** An event that repeats. */
export interface RepeatingEvent {
  starts: Series
  /** No instance starts at this instant or later. */
  until: number
  /** No instance is longer than this. */
  longest: number
  endOf(start: number): number
  /** When an exception takes out this start, the instant from which it does so; else null. */
  exceptedFrom(start: number): number | null
}

/** How far ahead a repeating event is searched at once. */
const GLANCE = 32 * DAY

export function periodCover(periods: Period[]): Cover {
  const starts: number[] = []
  const ends: number[] = []
  for (const { from, to } of periods.sort((a, b) => a.from - b.from)) {
    if (from <= (ends.at(-1) ?? -Infinity)) ends.push(Math.max(to, ends.pop()!))
    else {
      starts.push(from)
      ends.push(to)
    }
  }
  return (at) => Math.max(at, ends[countBelow(starts, at + 1) - 1] ?? at)
}

/** Covers each real minute whose wall time matches, so both passes of a repeated hour. */
export function cronCover(crons: Cron[], zone: Zone): Cover {
  // One bit for each minute of the day, so that crons which interleave are merged at once.
  const masks = crons.map(({ hours, minutes }) => {
    const hourMask = minutes.reduce((mask, minute) => mask | (1n << BigInt(minute)), 0n)
    return hours.reduce((mask, hour) => mask | (hourMask << BigInt(hour * 60)), 0n)
  })
  return (at) => {
    if (crons.length === 0) return at
    const wall = zone.wallAt(at)
    const day = dayOf(wall)
    const minute = Math.floor((wall - day * DAY) / MINUTE)
    const rest =
      crons.reduce((mask, cron, index) => (matchesDay(cron, day) ? mask | masks[index]! : mask), 0n) >> BigInt(minute)
    if ((rest & 1n) === 0n) return at
    const minutesInARow = (rest & ~(rest + 1n)).toString(2).length
    const end = at + (day * DAY + (minute + minutesInARow) * MINUTE - wall)
    return zone.changes(at, end)[0]?.at ?? end
  }
}

export function repeatingCover(event: RepeatingEvent, onSearch: () => void): Cover {
  const { starts, until, longest, endOf, exceptedFrom } = event
  const recurrence = new BoundedRecurrence(starts, undefined, until - 1)
  const endOfLatest = (at: number) => {
    for (let through = at; ;) {
      const [start] = recurrence.latest(at - longest, through, 1)
      if (start === undefined) return at
      const excepted = exceptedFrom(start)
      if (excepted === null) return endOf(start)
      through = excepted - 1
    }
  }
  // A file may hold thousands of these, so each keeps its answer until its next instance starts.
  let known = { from: 0, to: 0, end: 0 }
  return (at) => {
    if (at < known.from || at >= known.to) {
      onSearch()
      known = { from: at, to: starts.first(at + 1, Math.min(until, at + GLANCE)) ?? at + GLANCE, end: endOfLatest(at) }
    }
    return Math.max(at, known.end)
  }
}
