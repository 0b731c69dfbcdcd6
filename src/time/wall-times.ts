import { countBelow, DAY, dayOf } from './civil.js'
import { spend } from './work-meter.js'

/** What a cron or an RRULE says about each date, with no thought of zones. */
export interface DayPlan {
  /** The times of day, in milliseconds, ascending. */
  timesOn(day: number): ArrayLike<number>
  /** `day`, or a later day when those before it surely have no times. */
  skipTo(day: number): number
}

/** COUNT is counted a day at a time, so a rule that has one ends here at the latest. */
const LONGEST_COUNT = 365_243 * DAY
const WORK_OF_A_CALL = 8

export const NO_TIMES: ArrayLike<number> = []

/** The wall times of a plan, searched and counted a whole day at a time. Ranges are [from, to). */
export class WallTimes {
  private end = Infinity
  private countedTo: number

  /** @param remaining How many wall times there are at most: an RRULE's COUNT. */
  constructor(
    private readonly plan: DayPlan,
    private readonly start = -Infinity,
    private remaining = Infinity,
  ) {
    this.countedTo = remaining === Infinity ? Infinity : start
    if (remaining !== Infinity) this.end = start + LONGEST_COUNT
  }

  first(from: number, to: number): number | null {
    const wall = this.take(Math.max(from, this.start), Math.min(to, this.end), 1).last
    return wall !== null && wall < this.clip(wall + 1) ? wall : null
  }

  count(from: number, to: number): number {
    return this.take(Math.max(from, this.start), this.clip(to), Infinity).taken
  }

  has(wall: number): boolean {
    return this.first(wall, wall + 1) !== null
  }

  /** `to`, or where COUNT runs out if that is sooner. Counts only as far as is asked, so a huge COUNT costs little. */
  private clip(to: number): number {
    to = Math.min(to, this.end)
    if (to > this.countedTo) {
      const { taken, last } = this.take(this.countedTo, to, this.remaining)
      this.remaining -= taken
      this.countedTo = last === null ? to : Infinity
      if (last !== null) this.end = last + 1
    }
    return Math.min(to, this.end)
  }

  /** Counts up to `wanted` wall times; `last` is the one that reached that number. */
  private take(from: number, to: number, wanted: number): { taken: number; last: number | null } {
    let taken = 0
    let last: number | null = null
    if (from >= to) return { taken, last }
    let work = WORK_OF_A_CALL
    for (let day = this.plan.skipTo(dayOf(from)); day * DAY < to; day = this.plan.skipTo(day + 1)) {
      work += 1
      const times = this.plan.timesOn(day)
      if (times.length === 0) continue
      const midnight = day * DAY
      const low = from > midnight ? countBelow(times, from - midnight) : 0
      const high = to < midnight + DAY ? countBelow(times, to - midnight) : times.length
      if (taken + high - low >= wanted) {
        last = midnight + times[low + wanted - taken - 1]!
        taken = wanted
        break
      }
      taken += high - low
    }
    spend(work)
    return { taken, last }
  }
}
