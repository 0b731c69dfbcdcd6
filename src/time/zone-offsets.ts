import { DAY, SECOND } from './civil.js'
import { spend } from './work-meter.js'

/** At the instant `at`, the offset from UTC goes from `before` to `after`. */
export interface ClockChange {
  at: number
  before: number
  after: number
}

/** No zone changes its clocks twice in four days, so equal offsets at both ends of a window mean no change in it. */
const WINDOW = 4 * DAY
const MOST_WINDOWS = 10_000
const WORK_OF_A_WINDOW = 30

/** A zone's offsets, as a table of clock changes that is filled in for the dates that are asked about. */
export class Zone {
  private readonly windows = new Map<number, ClockChange>()

  /** @param source A fixed offset, or a function from an instant to its offset, which may be slow. */
  constructor(private readonly source: number | ((at: number) => number)) {}

  offsetAt(at: number): number {
    if (typeof this.source === 'number') return this.source
    const change = this.window(Math.floor(at / WINDOW), this.source)
    return at < change.at ? change.before : change.after
  }

  /** The clock changes in (after, through], in order. */
  changes(after: number, through: number): ClockChange[] {
    const found: ClockChange[] = []
    if (typeof this.source === 'number') return found
    spend(Math.floor((through - after) / WINDOW))
    for (let index = Math.floor(after / WINDOW); index * WINDOW < through; index++) {
      const change = this.window(index, this.source)
      if (change.before !== change.after && change.at > after && change.at <= through) found.push(change)
    }
    return found
  }

  wallAt(at: number): number {
    return at + this.offsetAt(at)
  }

  /** As RFC 5545 reads a wall time: in a gap, with the offset from before it; when repeated, in its first pass. */
  instantOf(wall: number): number {
    const [change] = this.changes(wall - DAY, wall + DAY)
    if (!change) return wall - this.offsetAt(wall)
    return wall - (wall < change.at + Math.max(change.before, change.after) ? change.before : change.after)
  }

  private window(index: number, lookUp: (at: number) => number): ClockChange {
    const known = this.windows.get(index)
    if (known) return known
    spend(WORK_OF_A_WINDOW)
    let low = index * WINDOW
    let high = low + WINDOW
    const before = this.windows.get(index - 1)?.after ?? lookUp(low)
    const after = this.windows.get(index + 1)?.before ?? lookUp(high)
    while (before !== after && high - low > SECOND) {
      const middle = low + Math.floor((high - low) / 2 / SECOND) * SECOND
      if (lookUp(middle) === before) low = middle
      else high = middle
    }
    if (this.windows.size >= MOST_WINDOWS) this.windows.clear()
    const change = { at: high, before, after }
    this.windows.set(index, change)
    return change
  }
}

export const UTC = new Zone(0)
