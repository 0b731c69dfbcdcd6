import { DAY, dayOf, END_OF_TIME, parseWall, START_OF_TIME } from './civil.js'
import { type Cover, cronCover, type Period, periodCover, repeatingCover } from './cover.js'
import { parseCron } from './cron-syntax.js'
import { readEvents } from './ics-events.js'
import { SlicedWork, type Steps } from './sliced-work.js'
import { blaming, quote, TimeError } from './time-error.js'
import { type Zone, zoneNamed } from './zone.js'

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
  /** Names the parts of the iCalendar text that were left out. */
  warnings: string[]
}

const LOOK_AHEAD_DAYS = 366
/** How many touching pieces one search may join, so that an endless chain of short events can't hold the event loop. */
const MOST_PIECES = 10_000
const MOST_CRONS = 100

export const compileCalendar = (spec: CalendarSpec) => new SlicedWork(compile(spec))

function* compile(spec: CalendarSpec): Steps<CompiledCalendar> {
  const zone = zoneNamed(spec.timeZone)
  if (spec.crons.length > MOST_CRONS) {
    throw new TimeError(`A calendar takes ${MOST_CRONS} crons at most. Use lists and ranges, or a second calendar.`, [
      'crons',
    ])
  }
  const days: Period[] = []
  for (const [index, date] of spec.dates.entries()) {
    days.push(readDate(date, index, zone))
    yield
  }
  spec.periods.forEach(checkPeriod)
  const crons = spec.crons.map((cron, index) => blaming(['crons', `${index}`], () => parseCron(cron)))
  const events = spec.ics === null ? { periods: [], repeating: [], warnings: [] } : yield* readEvents(spec.ics, zone)
  const periods = periodCover([...days, ...spec.periods, ...events.periods])
  const covers = [periods, cronCover(crons, zone), ...events.repeating.map(repeatingCover)]

  // Many activities and occurrences ask about one stretch, so the search goes on from where it last stopped.
  let known: Stretch = { from: 0, to: 0, atHorizon: false }
  return {
    warnings: events.warnings,
    endOfPeriod(at) {
      if (!(at >= START_OF_TIME && at < END_OF_TIME)) return null
      const horizon = Math.min((dayOf(at) + LOOK_AHEAD_DAYS) * DAY, END_OF_TIME)
      if (at < known.from || at >= known.to + (known.atHorizon ? 1 : 0)) {
        const found = extend(covers, { from: at, to: at }, horizon)
        if (found.to === at) return null
        known = found
      } else if (known.atHorizon) known = extend(covers, known, horizon)
      // Past the horizon only a fixed period counts, so that the answer does not depend on what was asked before.
      return known.to === at ? null : known.to < horizon ? known.to : periods(horizon)
    },
  }
}

/** Covered throughout. With `atHorizon`, it may go on. */
interface Stretch extends Period {
  atHorizon: boolean
}

function extend(covers: Cover[], { from, to }: Period, horizon: number): Stretch {
  // The covers take turns until each has had one in which it added nothing.
  for (let turn = 0, idle = 0, pieces = 0; idle < covers.length && to < horizon && pieces < MOST_PIECES; turn++) {
    const reached = covers[turn % covers.length]!(to)
    idle = reached > to ? 0 : idle + 1
    if (reached > to) pieces++
    to = reached
  }
  return { from, to, atHorizon: to >= horizon }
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
