import { daysWithAStart, type Sources } from './calendar-days.js'
import { DAY, dayOf, END_OF_TIME, parseWall, START_OF_TIME } from './civil.js'
import { type Cover, cronCover, type Period, periodCover, repeatingCover } from './cover.js'
import { parseCron } from './cron-syntax.js'
import { readEvents } from './ics-events.js'
import { SlicedWork, type Steps } from './sliced-work.js'
import { blaming, quote, TimeError } from './time-error.js'
import { withinWork, workSoFar } from './work-meter.js'
import { type Zone, zoneNamed } from './zone.js'

export interface CalendarSpec {
  timeZone: string
  dates: string[]
  periods: Period[]
  crons: string[]
  ics: string | null
}

export interface CompiledCalendar {
  /** Whether `at` is inside the calendar. Far cheaper than `endOfPeriod`. */
  holds(at: number): boolean
  /**
   * If `at` is inside the calendar, the exclusive end of the unbroken stretch that holds it; else null.
   * The search through a stretch with no end stops about a year on, or sooner in a long chain of short events.
   * Never throws.
   */
  endOfPeriod(at: number): number | null
  /**
   * Judges instants far and near, a step for each event, which leaves it ready for those around `now`. Throws a
   * TimeError if one of them takes so much work that it would hold up firings.
   */
  warmUp(now: number): Steps<void>
  /** The days of its zone, from `first` up to `end`, that it covers in whole or in part. */
  daysCovered(first: number, end: number): Steps<{ day: number; isWhole: boolean }[]>
  /** The work that it has done so far, in searches for an event's instance, by which a caller can bound its own. */
  readonly effort: number
  /** Names the parts of the iCalendar text that were left out. */
  warnings: string[]
}

const LOOK_AHEAD_DAYS = 366
/** What following one stretch may cost: a year of hourly events fits, and a chain of seconds cannot hold the loop. */
const MOST_EFFORT = 10_000
/** Asking a cover that has its answer at hand, as a part of one search. */
const EFFORT_OF_ASKING = 1 / 128
/** A search that takes more work than this counts as several. */
const WORK_OF_A_SEARCH = 200
const MOST_CRONS = 100
/** What judging one instant may take, and reading a file. */
const MOST_WORK = { judging: 2_000_000, reading: 10_000_000 }
/** Every COUNT has run out by then. */
const FAR_AHEAD = Date.UTC(9000, 0)

/** One that is stored is read whatever that takes: how much work it is depends on what this process has cached. */
export const compileCalendar = (spec: CalendarSpec, isStored = false) => new SlicedWork(compile(spec, isStored))

function* compile(spec: CalendarSpec, isStored: boolean): Steps<CompiledCalendar> {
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
  const events =
    spec.ics === null
      ? { periods: [], repeating: [], warnings: [] }
      : yield* withinWork(
          readEvents(spec.ics, zone),
          isStored ? { most: Infinity } : { most: MOST_WORK.reading, mostAtOnce: MOST_WORK.judging },
          refuseReading,
        )
  const periods = [...days, ...spec.periods, ...events.periods]
  return new Calendar({ zone, periods, crons, repeating: events.repeating }, events.warnings)
}

/** Covered throughout. With `atHorizon`, it may go on. */
interface Stretch extends Period {
  atHorizon: boolean
}

class Calendar implements CompiledCalendar {
  effort = 0
  private readonly periods: Cover
  private readonly covers: Cover[]
  // Many activities and occurrences ask about one instant or one stretch, so the last answers are kept.
  private asked = { at: NaN, isHeld: false }
  private known: Stretch = { from: 0, to: 0, atHorizon: false }

  constructor(
    private readonly sources: Sources,
    readonly warnings: string[],
  ) {
    const { zone, periods, crons, repeating } = sources
    this.periods = periodCover(periods)
    this.covers = [
      this.periods,
      cronCover(crons, zone),
      ...repeating.map((event) => repeatingCover(event, () => this.effort++)),
    ]
  }

  holds(at: number): boolean {
    if (!(at >= START_OF_TIME && at < END_OF_TIME)) return false
    if (at >= this.known.from && at < this.known.to) return true
    if (at !== this.asked.at) this.asked = { at, isHeld: this.covers.some((cover) => this.ask(cover, at) > at) }
    return this.asked.isHeld
  }

  endOfPeriod(at: number): number | null {
    if (!this.holds(at)) return null
    const horizon = Math.min((dayOf(at) + LOOK_AHEAD_DAYS) * DAY, END_OF_TIME)
    const { from, to, atHorizon } = this.known
    if (at < from || at >= to + (atHorizon ? 1 : 0)) this.known = this.extend({ from: at, to: at }, horizon)
    else if (atHorizon) this.known = this.extend(this.known, horizon)
    // Past the horizon only a fixed period counts, so that the answer does not depend on what was asked before.
    return this.known.to < horizon ? this.known.to : this.periods(horizon)
  }

  *daysCovered(first: number, end: number): Steps<{ day: number; isWhole: boolean }[]> {
    const { zone } = this.sources
    const started = yield* daysWithAStart(this.sources, first, end)
    const covered = []
    for (let day = first; day < end; day++) {
      const [from, to] = [zone.instantOf(day * DAY), zone.instantOf((day + 1) * DAY)]
      const reached = this.extend({ from, to: from }, to).to
      if (reached > from || started.has(day)) covered.push({ day, isWhole: reached >= to })
      yield
    }
    return covered
  }

  *warmUp(now: number): Steps<void> {
    for (const at of [FAR_AHEAD, now + LOOK_AHEAD_DAYS * DAY, now]) {
      yield* withinWork(this.askEach(at), { most: MOST_WORK.judging }, refuseJudging)
    }
  }

  private *askEach(at: number): Steps<void> {
    for (const cover of this.covers) {
      cover(at)
      yield
    }
  }

  private ask(cover: Cover, at: number): number {
    const before = workSoFar()
    const reached = cover(at)
    this.effort += EFFORT_OF_ASKING + Math.max(0, workSoFar() - before - WORK_OF_A_SEARCH) / WORK_OF_A_SEARCH
    return reached
  }

  /** The covers take turns until each has had one in which it added nothing. The first round is never cut short. */
  private extend({ from, to }: Period, horizon: number): Stretch {
    const { covers } = this
    let most = Infinity
    for (let turn = 0, idle = 0; idle < covers.length && to < horizon && this.effort < most; turn++) {
      if (turn === covers.length) most = this.effort + MOST_EFFORT
      const reached = this.ask(covers[turn % covers.length]!, to)
      idle = reached > to ? 0 : idle + 1
      to = reached
    }
    return { from, to, atHorizon: to >= horizon }
  }
}

function refuseReading(): never {
  throw new TimeError(
    `Reading the file takes more than the limit of ${MOST_WORK.reading} steps. List fewer dates, or name IANA zones in place of its own.`,
    ['ics'],
  )
}

function refuseJudging(): never {
  throw new TimeError(
    `Finding out whether an instant lies in one of these events takes more than the limit of ${MOST_WORK.judging} steps, which would hold up firings. Use UNTIL in place of a large COUNT, shorten events that overlap their own repeats, or leave out events.`,
    ['ics'],
  )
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
