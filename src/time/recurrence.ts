import { LRUCache } from 'lru-cache'
import { DAY, dayOf, END_OF_TIME, SECOND, START_OF_TIME } from './civil.js'
import { cronPlan } from './cron-plan.js'
import { parseCron } from './cron-syntax.js'
import { describeDuration } from './duration.js'
import { endOfRule, rruleSeries } from './rrule-series.js'
import { parseRrule, refuseRrule, type Rrule } from './rrule-syntax.js'
import { BoundedRecurrence, EvenSeries, type Recurrence, RememberingSeries, type Series } from './series.js'
import { quote, TimeError } from './time-error.js'
import { WallTimes } from './wall-times.js'
import { formatLocal, type Zone, zoneNamed } from './zone.js'
import { type ClockChangeRules, SEARCH_YEARS, ZonedTimes } from './zoned-times.js'

export type { Recurrence }
export type DstGap = 'RUN_AFTER' | 'SKIP'
export type DstRepeat = 'FIRST' | 'SECOND' | 'BOTH'

export type Rule =
  | { kind: 'CRON'; cron: string }
  | { kind: 'RRULE'; rrule: string }
  | { kind: 'EVERY'; every: number }
  | { kind: 'ONCE'; runAt: number }

export interface Timing {
  rule: Rule
  timeZone: string
  /** Inclusive. The anchor of EVERY and the DTSTART of RRULE, and always given for those two. */
  startAt?: number
  /** Inclusive. */
  endAt?: number
  dstGap: DstGap
  dstRepeat: DstRepeat
}

/** A cron has no start of its own, so whether it ever fires is judged by the zone's rules from this date on. */
const CRON_PROBE = Date.UTC(2027, 0, 1)

const compiled = new LRUCache<string, Series>({ max: 20_000 })

/** Throws a TimeError when the rule is malformed or never fires. An `endAt` that leaves nothing is no error. */
export function compileRecurrence(timing: Timing): Recurrence {
  const { rule, timeZone, endAt, dstGap, dstRepeat } = timing
  const zone = zoneNamed(timeZone)
  switch (rule.kind) {
    case 'ONCE': {
      const runAt = checkInstant(rule.runAt, ['schedule', 'runAt'])
      return new BoundedRecurrence(new EvenSeries(runAt, 1, 1), timing.startAt, Math.min(runAt, endAt ?? runAt))
    }
    case 'EVERY': {
      const startAt = checkInstant(timing.startAt, ['startAt'])
      return new BoundedRecurrence(new EvenSeries(startAt, checkEvery(rule.every)), startAt, endAt)
    }
    case 'CRON': {
      const key = `${timeZone} ${dstGap} ${dstRepeat} cron ${rule.cron}`
      const series = compiled.get(key) ?? remember(key, compileCron(rule.cron, zone, timing))
      return new BoundedRecurrence(series, timing.startAt, endAt)
    }
    case 'RRULE': {
      // A DTSTART has whole seconds.
      const startAt = Math.floor(checkInstant(timing.startAt, ['startAt']) / SECOND) * SECOND
      const key = `${timeZone} ${dstGap} ${dstRepeat} ${startAt} ${rule.rrule}`
      const series = compiled.get(key) ?? remember(key, compileRrule(rule.rrule, startAt, zone, timing))
      return new BoundedRecurrence(series, startAt, endAt)
    }
  }
}

/** The `startAt` of an EVERY or an RRULE that is given none. Throws as `compileRecurrence` does. */
export function defaultStartAt(rule: Rule, timeZone: string, createdAt: number): number | undefined {
  // People see and type whole seconds.
  if (rule.kind === 'EVERY') return Math.floor(createdAt / SECOND) * SECOND + checkEvery(rule.every)
  if (rule.kind !== 'RRULE') return undefined
  const zone = zoneNamed(timeZone)
  const parsed = parseRrule(rule.rrule)
  const midnight = dayOf(zone.wallAt(createdAt)) * DAY
  // COUNT runs from the start that is being looked for, not from midnight.
  const firstAfterCreation = (gap: ClockChangeRules['gap']) => {
    const key = `${timeZone} ${gap} from ${midnight} ${rule.rrule}`
    const series =
      compiled.get(key) ??
      remember(key, rruleSeries({ ...parsed, count: undefined }, midnight, zone, { gap, repeat: 'FIRST' }))
    return series.first(createdAt + 1, END_OF_TIME)
  }
  const first = firstAfterCreation('SHIFT') ?? refuseNeverFiring(rule.rrule, parsed, createdAt + 1, timeZone)
  const unmoved = firstAfterCreation('SKIP')
  if (first === unmoved) return first
  // A start that a gap has moved would hand its moved time of day to every later occurrence.
  const startOfDay = zone.instantOf(midnight)
  return !parsed.count && zone.wallAt(startOfDay) === midnight ? startOfDay : (unmoved ?? first)
}

function remember(key: string, series: Series): Series {
  compiled.set(key, series)
  return series
}

/** 24 hours may hold one time of day twice, when the clocks change. */
const withTimesOfDay = (series: Series, count: number): Series => Object.assign(series, { mostInADay: 2 * count })

function compileCron(text: string, zone: Zone, { timeZone, dstGap, dstRepeat }: Timing): Series {
  const cron = parseCron(text)
  const rules: ClockChangeRules = cron.followsElapsedTime
    ? { gap: 'SKIP', repeat: 'BOTH' }
    : { gap: dstGap === 'SKIP' ? 'SKIP' : 'AT_END', repeat: dstRepeat }
  const series = new RememberingSeries(new ZonedTimes(new WallTimes(cronPlan(cron)), zone, rules))
  if (series.first(CRON_PROBE, END_OF_TIME) !== null)
    return withTimesOfDay(series, cron.hours.length * cron.minutes.length)
  throw new TimeError(
    `${quote(text.trim())} never fires: in ${timeZone} the clocks always skip its times. Choose another hour.`,
    ['schedule', 'cron'],
  )
}

function compileRrule(text: string, startAt: number, zone: Zone, { timeZone, dstGap, dstRepeat }: Timing): Series {
  const rule = parseRrule(text)
  const series = rruleSeries(rule, zone.wallAt(startAt), zone, {
    gap: dstGap === 'SKIP' ? 'SKIP' : 'SHIFT',
    repeat: dstRepeat,
  })
  if (series.first(startAt, END_OF_TIME) === null) refuseNeverFiring(text, rule, startAt, timeZone)
  if (/HOURLY|MINUTELY|SECONDLY/.test(rule.frequency)) return series
  return withTimesOfDay(series, (rule.hours?.length ?? 1) * (rule.minutes?.length ?? 1) * (rule.seconds?.length ?? 1))
}

function refuseNeverFiring(text: string, rule: Rrule, startAt: number, timeZone: string): never {
  const start = formatLocal(startAt, timeZone)
  const never = `${quote(text.trim())} never fires:`
  if (endOfRule(rule, zoneNamed(timeZone)) <= startAt) {
    refuseRrule(`${never} its UNTIL is before its start, ${start}. Give a later UNTIL, or leave it out.`)
  }
  const parts = text.toUpperCase().match(/INTERVAL|BY[A-Z]+/g) ?? []
  const span = rule.until ? `from ${start} to its UNTIL` : `in the ${SEARCH_YEARS} years from ${start}`
  return refuseRrule(
    `${never} no time ${span} fits its ${['FREQ', ...parts].join(' and ')}. Loosen one of them, or change \`startAt\`.`,
  )
}

function checkEvery(every: number): number {
  if (Number.isSafeInteger(every) && every >= SECOND) return every
  const given = every >= 0 && every < SECOND ? describeDuration(every) : `${every} ms`
  throw new TimeError(`An interval of ${given} can't be kept. Give whole milliseconds, 1 second at least.`, [
    'schedule',
    'every',
  ])
}

function checkInstant(at: number | undefined, path: string[]): number {
  if (at !== undefined && at >= START_OF_TIME && at < END_OF_TIME) return at
  throw new TimeError(`\`${path.at(-1)}\` is missing or out of range. Give an instant in the years 1 to 9999.`, path)
}
