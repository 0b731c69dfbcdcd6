import { countBelow, DAY, dayOf, MINUTE, parseWall } from './civil.js'
import { type Cron, parseCron } from './cron-syntax.js'
import { matchesDay } from './day-filter.js'
import { blaming, quote, TimeError } from './time-error.js'
import { type Zone, zoneNamed } from './zone.js'

/** The instants in [from, to). */
export interface Period {
  from: number
  to: number
}

export interface CalendarSpec {
  timeZone: string
  dates: string[]
  periods: Period[]
  crons: string[]
  ics: string | null
}

export interface CompiledCalendar {
  /**
   * If `at` is inside the calendar, the exclusive end of the unbroken stretch that holds it; else null.
   * The search through a stretch with no end stops about a year on. Never throws.
   */
  endOfPeriod(at: number): number | null
}

/** One source of a calendar's time: an instant up to which it covers everything from `at`, or `at` itself. */
export type Cover = (at: number) => number

const LOOK_AHEAD_DAYS = 366
/** How often one search may consult a cover, so that a chain of tiny touching events can't hold the event loop. */
const MOST_STEPS = 20_000
const MOST_CRONS = 100

export function compileCalendar(spec: CalendarSpec): CompiledCalendar {
  const zone = zoneNamed(spec.timeZone)
  if (spec.crons.length > MOST_CRONS) {
    throw new TimeError(`A calendar takes ${MOST_CRONS} crons at most. Use lists and ranges, or a second calendar.`, [
      'crons',
    ])
  }
  const days = spec.dates.map((date, index) => readDate(date, index, zone))
  spec.periods.forEach(checkPeriod)
  const crons = spec.crons.map((cron, index) => blaming(['crons', `${index}`], () => parseCron(cron)))
  if (spec.ics?.trim()) throw new TimeError('iCalendar text is not supported.', ['ics'])
  const covers = [periodCover([...days, ...spec.periods]), cronCover(crons, zone)]

  let known: Period = { from: 0, to: 0 }
  return {
    endOfPeriod(at) {
      if (at >= known.from && at < known.to) return known.to
      const horizon = (dayOf(at) + LOOK_AHEAD_DAYS) * DAY
      let end = at
      for (let steps = 0; end < horizon && steps < MOST_STEPS; steps += covers.length) {
        const reached = covers.reduce((end, cover) => cover(end), end)
        if (reached === end) {
          if (end > at) known = { from: at, to: end }
          break
        }
        end = reached
      }
      return end > at ? end : null
    },
  }
}

function readDate(text: string, index: number, zone: Zone): Period {
  const midnight = parseWall(`${text.trim()}T00:00:00`)
  if (midnight !== null) return { from: zone.instantOf(midnight), to: zone.instantOf(midnight + DAY) }
  throw new TimeError(`${quote(text)} is not a date that exists. Write it as YYYY-MM-DD, like 2028-12-25.`, [
    'dates',
    `${index}`,
  ])
}

function checkPeriod({ from, to }: Period, index: number): void {
  if (from < to) return
  throw new TimeError('The period does not end after it begins. Give a `to` that is later than its `from`.', [
    'periods',
    `${index}`,
  ])
}

function periodCover(periods: Period[]): Cover {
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
function cronCover(crons: Cron[], zone: Zone): Cover {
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
