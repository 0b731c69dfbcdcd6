import { END_OF_TIME, SECOND } from './civil.js'
import { rrulePlan } from './rrule-plan.js'
import type { Rrule } from './rrule-syntax.js'
import { RememberingSeries, type Series } from './series.js'
import { WallTimes } from './wall-times.js'
import type { Zone } from './zone.js'
import { type ClockChangeRules, ZonedTimes } from './zoned-times.js'

const RFC_5545: ClockChangeRules = { gap: 'SHIFT', repeat: 'FIRST' }

/** The instants of a rule whose DTSTART is the wall time `start`, with no regard to its UNTIL. */
export function rruleTimes(rule: Rrule, start: number, zone: Zone, rules = RFC_5545): ZonedTimes {
  return new ZonedTimes(new WallTimes(rrulePlan(rule, start), start, rule.count), zone, rules)
}

export function rruleSeries(rule: Rrule, start: number, zone: Zone, rules: ClockChangeRules): Series {
  return new RememberingSeries(rruleTimes(rule, start, zone, rules), Math.min(endOfRule(rule, zone), END_OF_TIME))
}

/** The first instant that UNTIL leaves out. */
export function endOfRule({ until }: Rrule, zone: Zone): number {
  if (!until) return Infinity
  if (until.utc) return until.time + 1
  // A date ends where the next begins, which is after both passes of a repeated last hour.
  return (until.time + 1) % SECOND === 0 ? zone.instantOf(until.time + 1) : zone.instantOf(until.time) + 1
}
