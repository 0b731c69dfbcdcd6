import { countBelow, DAY, END_OF_TIME, formatClock, formatWall, SECOND } from './civil.js'
import type { WallTimes } from './wall-times.js'
import type { ClockChange, Zone } from './zone-offsets.js'

export interface ClockChangeRules {
  /** A wall time that is left out fires never, at the gap's end, or as much later as the gap is long. */
  gap: 'SKIP' | 'AT_END' | 'SHIFT'
  repeat: 'FIRST' | 'SECOND' | 'BOTH'
}

/** A stretch of instants, [from, to), in which each wall time fires at `wall - offset`. */
interface Stretch {
  from: number
  to: number
  offset: number
}

/** The calendar repeats after 400 years, so a search gives up there. */
export const SEARCH_YEARS = 400
const SEARCH_SPAN = SEARCH_YEARS * 366 * DAY
/** A search also gives up when this many dates in a row have lost all their wall times to clock changes. */
const MOST_LOST_DATES = 100

/** The one mapping from wall times to instants. No offset, and no clock change, is larger than a day. */
export class ZonedTimes {
  private readonly moved = new WeakMap<ClockChange, number[]>()

  constructor(
    private readonly walls: WallTimes,
    private readonly zone: Zone,
    private readonly rules: ClockChangeRules,
  ) {}

  /** The first instant in [from, to). */
  first(from: number, to: number): number | null {
    to = Math.min(to, from + SEARCH_SPAN, END_OF_TIME)
    for (let lost = 0; from < to && lost < MOST_LOST_DATES; lost++) {
      // Going by wall times first spares the zone's table the dates on which nothing fires.
      const wall = this.walls.first(from - DAY, to + DAY)
      if (wall === null) return null
      from = Math.max(from, wall - DAY)
      const end = Math.min(to, from + 2 * DAY)
      const found = this.firstNear(from, end)
      if (found < end) return found
      from = end
    }
    return null
  }

  /** How many instants lie in [from, to). */
  count(from: number, to: number): number {
    const { stretches, gaps } = this.layOut(from, to)
    let total = 0
    for (const { from, to, offset } of stretches) total += this.walls.count(from + offset, to + offset)
    for (const gap of gaps) total += countBelow(this.movedBy(gap), to) - countBelow(this.movedBy(gap), from)
    return total
  }

  note(at: number): string | null {
    const [change] = this.zone.changes(at - DAY, at + DAY)
    if (!change) return null
    const { before, after } = change
    const clock = formatClock(this.zone.wallAt(at))
    const format = Math.abs(after - before) < DAY ? formatClock : formatWall
    const jump = `from ${format(change.at + before)} to ${format(change.at + after)}`
    if (after < before) {
      if (at < change.at - (before - after) || at >= change.at + (before - after)) return null
      const pass = at < change.at ? 'first' : 'second'
      const outcome =
        this.rules.repeat === 'BOTH' ? `It runs both times; this is the ${pass}` : `It runs the ${pass} time only`
      return `The clocks go back ${jump}, so ${clock} comes twice. ${outcome}.`
    }
    const lost = this.lostWall(change, at)
    if (lost === null) return null
    const outcome = this.walls.has(at + after) ? `It shares one run with ${clock}` : `It runs at ${clock} instead`
    return `The clocks go forward ${jump}, so there is no ${format(lost)}. ${outcome}.`
  }

  private firstNear(from: number, to: number): number {
    const { stretches, gaps } = this.layOut(from, to)
    let found = Infinity
    for (const { from, to, offset } of stretches) {
      found = Math.min(found, (this.walls.first(from + offset, to + offset) ?? Infinity) - offset)
    }
    for (const gap of gaps) {
      const moved = this.movedBy(gap)
      found = Math.min(found, moved[countBelow(moved, from)] ?? Infinity)
    }
    return found
  }

  /** Cuts [from, to) at its clock changes, leaving out the pass of a repeated hour that does not fire. */
  private layOut(from: number, to: number): { stretches: Stretch[]; gaps: ClockChange[] } {
    const stretches: Stretch[] = []
    const gaps: ClockChange[] = []
    let start = from
    let offset = this.zone.offsetAt(from - DAY)
    for (const change of this.zone.changes(from - DAY, to + DAY)) {
      const repeated = Math.max(0, change.before - change.after)
      const end = change.at - (this.rules.repeat === 'SECOND' ? repeated : 0)
      stretches.push({ from: start, to: Math.min(to, end), offset })
      if (repeated === 0) gaps.push(change)
      start = Math.max(from, change.at + (this.rules.repeat === 'FIRST' ? repeated : 0))
      offset = change.after
    }
    stretches.push({ from: start, to, offset })
    return { stretches, gaps }
  }

  /** The instants that fire only because a wall time in this gap was moved to them. */
  private movedBy(gap: ClockChange): number[] {
    let instants = this.moved.get(gap)
    if (instants) return instants
    instants = []
    const end = gap.at + gap.after
    const { walls } = this
    let wall = this.rules.gap === 'SKIP' ? null : walls.first(gap.at + gap.before, end)
    while (wall !== null) {
      const at = this.rules.gap === 'SHIFT' ? wall - gap.before : gap.at
      if (!walls.has(at + gap.after)) instants.push(at)
      wall = this.rules.gap === 'SHIFT' ? walls.first(wall + SECOND, end) : null
    }
    this.moved.set(gap, instants)
    return instants
  }

  /** The wall time in this gap that was moved to `at`. */
  private lostWall(gap: ClockChange, at: number): number | null {
    const end = gap.at + gap.after
    if (this.rules.gap === 'AT_END') return at === gap.at ? this.walls.first(gap.at + gap.before, end) : null
    const wall = at + gap.before
    return this.rules.gap === 'SHIFT' && at >= gap.at && wall < end && this.walls.has(wall) ? wall : null
  }
}
