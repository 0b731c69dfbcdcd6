import { DAY, dayOf, MINUTE } from '../../time/civil.js'
import type { Recurrence } from '../../time/recurrence.js'

/** The firings that one activity has ahead of it. */
export interface Load {
  recurrence: Pick<Recurrence, 'next' | 'count'>
  /** They lie after this instant. */
  after: number
  /** How many `maximumRunCount` still allows. */
  remaining?: number
  /** Whether one of its calendars keeps it from firing then. */
  isHeldBack?: (at: number) => boolean
}

export interface BusiestDay {
  fires: number
  from: number
}

/** A load with its bounds worked out: its firings lie in [first, end). */
interface Stretch {
  load: Load
  first: number
  end: number
}

type Sample = [at: number, fires: number]

const DAYS_AHEAD = 367
// The search runs on the loop that fires, so its work is bounded. It can miss a peak, and never invents one.
const MOST_DAY_COUNTS = 20_000
const MOST_SAMPLES = 10_000

function stretchOf(load: Load): Stretch | [] {
  const { recurrence, remaining = Infinity } = load
  const first = remaining > 0 ? recurrence.next(load.after) : null
  if (first === null) return []
  if (remaining === 1 || recurrence.next(first) === null) return { load, first, end: first + 1 }
  if (remaining === Infinity) return { load, first, end: Infinity }
  let [short, enough] = [first, first + 2 * DAYS_AHEAD * DAY]
  if (recurrence.count(first - 1, enough) > remaining) {
    while (enough - short > 1) {
      const middle = Math.floor((short + enough) / 2)
      if (recurrence.count(first - 1, middle) < remaining) short = middle
      else enough = middle
    }
  }
  return { load, first, end: enough + 1 }
}

function countIn({ load, first, end }: Stretch, from: number, to: number): number {
  return from < end && to > first ? load.recurrence.count(Math.max(from, first) - 1, Math.min(to, end) - 1) : 0
}

/** Its firings in [from, to). Those of a load that fires more than once a minute are gathered by the minute. */
function samplesOf(stretch: Stretch, from: number, to: number): Sample[] {
  const { recurrence, isHeldBack } = stretch.load
  const samples: Sample[] = []
  const count = countIn(stretch, from, to)
  const dense = count > (to - from) / MINUTE
  let cursor = Math.max(from, stretch.first)
  for (let left = count; left > 0;) {
    const occurrence = recurrence.next(cursor - 1)!
    const at = dense ? Math.floor(occurrence / MINUTE) * MINUTE : occurrence
    cursor = at + (dense ? MINUTE : 1)
    const fires = dense ? countIn(stretch, at, cursor) : 1
    left -= fires
    if (!isHeldBack?.(occurrence)) samples.push([at, fires])
  }
  return samples
}

/** The busiest 24 hours that hold one of the `added` samples at least. */
function sweep(added: Sample[], others: Sample[]): BusiestDay {
  const isAdded = new Set(added)
  const samples = [...added, ...others].sort(([a], [b]) => a - b)
  let busiest = { fires: 0, from: 0 }
  let [start, fires, addedInside] = [0, 0, 0]
  for (const sample of samples) {
    fires += sample[1]
    if (isAdded.has(sample)) addedInside++
    for (; samples[start]![0] <= sample[0] - DAY; start++) {
      fires -= samples[start]![1]
      if (isAdded.has(samples[start]!)) addedInside--
    }
    if (addedInside > 0 && fires > busiest.fires) busiest = { fires, from: samples[start]![0] }
  }
  return busiest
}

/** The UTC days on which a window may start: a year from each load's first firing, the earlier loads first. */
function daysToSearch(stretches: Stretch[]): Set<number> {
  const repeating = stretches.filter(({ first, end }) => end > first + 1).length
  const most = Math.max(8, MOST_DAY_COUNTS / repeating)
  const days = new Set<number>()
  for (const { first, end } of stretches) {
    const last = Math.min(dayOf(end - 1), dayOf(first) + DAYS_AHEAD)
    for (let day = dayOf(first) - 1; day <= last && days.size < most; day++) days.add(day)
  }
  return days
}

/** Counts the firings of two days in a row, which bounds every window that starts on the first of them. */
function twoDayCounter(stretches: Stretch[]): (day: number) => number {
  const counts = new Map<number, number>()
  const on = (day: number) => {
    if (!counts.has(day)) {
      const total = stretches.reduce((sum, stretch) => sum + countIn(stretch, day * DAY, (day + 1) * DAY), 0)
      counts.set(day, total)
    }
    return counts.get(day)!
  }
  return (day) => on(day) + on(day + 1)
}

/** The busiest 24 hours in which an `added` load fires, with the `others` counted in, if it has more than `limit`. */
export function busiestDayOver(limit: number, added: Load[], others: Load[]): BusiestDay | null {
  const addedStretches = added.flatMap(stretchOf)
  const otherStretches = others.flatMap(stretchOf)
  const addedAround = twoDayCounter(addedStretches)
  const othersAround = twoDayCounter(otherStretches)
  const candidates = [...daysToSearch([...addedStretches, ...otherStretches])]
    .filter((day) => addedAround(day) > 0)
    .map((day) => ({ day, bound: addedAround(day) + othersAround(day) }))
    .sort((a, b) => b.bound - a.bound || a.day - b.day)

  let busiest: BusiestDay | null = null
  let sampled = 0
  for (const { day, bound } of candidates) {
    const toBeat: number = busiest?.fires ?? limit
    if (bound <= toBeat || sampled > MOST_SAMPLES) break
    const sample = (stretches: Stretch[]) => stretches.flatMap((each) => samplesOf(each, day * DAY, (day + 2) * DAY))
    const found = sweep(sample(addedStretches), sample(otherStretches))
    sampled += bound
    if (found.fires > toBeat) busiest = found
  }
  return busiest
}
