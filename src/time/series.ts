import { DAY, END_OF_TIME, SECOND, START_OF_TIME } from './civil.js'

/** Instants in order. Ranges are [from, to), in whole milliseconds. */
export interface Series {
  first(from: number, to: number): number | null
  count(from: number, to: number): number
  note?(at: number): string | null
  /** Where it is known. */
  readonly mostInADay?: number
}

export interface Recurrence {
  /** No 24 hours have more occurrences. It takes no search, and may be too high. */
  readonly mostInADay: number
  /** The first occurrence strictly after `after`. Never throws. */
  next(after: number): number | null
  /** How many occurrences lie in (after, through]. */
  count(after: number, through: number): number
  /** The last `limit` occurrences in (after, through], ascending. */
  latest(after: number, through: number, limit: number): number[]
  /** In words, what a clock change did to this occurrence. */
  note(at: number): string | null
}

/** `start`, and then each `step` after it. */
export class EvenSeries implements Series {
  constructor(
    private readonly start: number,
    private readonly step: number,
    readonly mostInADay = Math.ceil(DAY / step),
  ) {}

  first(from: number, to: number): number | null {
    const at = this.start + this.countBefore(from) * this.step
    return at < to ? at : null
  }

  count(from: number, to: number): number {
    return this.countBefore(to) - this.countBefore(from)
  }

  private countBefore(at: number): number {
    return Math.max(0, Math.ceil((at - this.start) / this.step))
  }
}

interface Answer {
  from: number
  found: number | null
}

/** A search that found nothing in hundreds of years is not made again to look a day further. */
const answers = ({ from, found }: Answer, asked: number) => asked >= from && asked <= (found ?? from + DAY)

/**
 * Keeps the latest two answers: for the many activities that share a rule and come due together, and for a rule whose
 * next occurrence and the one after it take long to find.
 */
export class RememberingSeries implements Series {
  private latest: Answer = { from: Infinity, found: null }
  private earlier = this.latest

  constructor(
    private readonly series: Series & Required<Pick<Series, 'note'>>,
    private readonly end = END_OF_TIME,
  ) {}

  first(from: number, to: number): number | null {
    if (!answers(this.latest, from)) {
      const { latest, earlier } = this
      this.latest = answers(earlier, from) ? earlier : { from, found: this.series.first(from, this.end) }
      this.earlier = latest
    }
    const { found } = this.latest
    return found !== null && found < to ? found : null
  }

  count(from: number, to: number): number {
    return from < this.end ? this.series.count(from, Math.min(to, this.end)) : 0
  }

  note(at: number): string | null {
    return this.series.note(at)
  }
}

/** The instants of a series from `startAt` to `endAt`, both included. */
export class BoundedRecurrence implements Recurrence {
  constructor(
    private readonly series: Series,
    private readonly startAt = START_OF_TIME,
    private readonly endAt = END_OF_TIME,
  ) {}

  get mostInADay(): number {
    return this.series.mostInADay ?? Infinity
  }

  next(after: number): number | null {
    const from = this.from(after)
    const to = this.to(Infinity)
    return from < to ? this.series.first(from, to) : null
  }

  count(after: number, through: number): number {
    const from = this.from(after)
    const to = this.to(through)
    return from < to ? this.series.count(from, to) : 0
  }

  latest(after: number, through: number, limit: number): number[] {
    const found: number[] = []
    const from = this.from(after)
    const to = this.to(through)
    if (!(from < to && limit >= 1)) return found
    let at = this.series.first(this.startOfLast(from, to, limit), to)
    while (at !== null) {
      found.push(at)
      at = at + 1 < to ? this.series.first(at + 1, to) : null
    }
    return found.slice(-limit)
  }

  note(at: number): string | null {
    return at >= START_OF_TIME && at < END_OF_TIME ? (this.series.note?.(at) ?? null) : null
  }

  /** Where the last `wanted` instants begin: counts back in growing steps, and halves a step that takes in too many. */
  private startOfLast(from: number, to: number, wanted: number): number {
    let step = 64 * SECOND
    let growth = 4
    while (to > from && wanted > 0) {
      const start = Math.max(from, to - step)
      const inStep = this.series.count(start, to)
      // Walking a few spare instants is cheaper than closing in on the exact one.
      if (inStep > wanted + 8) {
        step = Math.ceil((to - start) / 2)
        growth = 1
      } else {
        to = start
        wanted -= inStep
        step *= growth
      }
    }
    return to
  }

  private from(after: number): number {
    return Math.max(Math.floor(after) + 1, this.startAt, START_OF_TIME)
  }

  private to(through: number): number {
    return Math.min(Math.floor(through) + 1, this.endAt + 1, END_OF_TIME)
  }
}
