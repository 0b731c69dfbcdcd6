import type { Sql } from '../sql.js'
import { Clock } from './clock.js'

const MEASURE_EVERY_MS = 5000
const ROUND_TRIPS = 3
/** A smaller correction is absorbed: the clock skips ahead, or stands still until the database has caught up. */
const JUMP_MS = 100
/** How fast two clocks are taken to drift apart, at most. */
const DRIFT = 100e-6

const READ_CLOCK = { name: 'read_clock', text: 'select extract(epoch from clock_timestamp())::float8 * 1000 as now' }

/** The database's clock, kept as an offset to the monotonic clock, so that this machine's wall clock plays no part. */
export class DatabaseClock extends Clock {
  private offset = -Infinity
  private measuredAt = 0
  private latest = -Infinity
  private timer: NodeJS.Timeout | undefined
  private stopped = false

  private constructor(private readonly db: Pick<Sql, 'query'>) {
    super()
  }

  static async start(db: Pick<Sql, 'query'>): Promise<DatabaseClock> {
    const clock = new DatabaseClock(db)
    await clock.measure()
    clock.measureLater()
    return clock
  }

  now(): number {
    return (this.latest = Math.max(this.latest, Math.floor(performance.now() + this.offset)))
  }

  stop(): void {
    this.stopped = true
    clearTimeout(this.timer)
  }

  private measureLater(): void {
    if (this.stopped) return
    this.timer = setTimeout(() => {
      // While the database is away, the last offset is the best there is.
      void this.measure()
        .catch(() => {})
        .then(() => this.measureLater())
    }, MEASURE_EVERY_MS).unref()
  }

  /** The database read its clock between a question and its answer, which bounds the offset on both sides. */
  private async measure(): Promise<void> {
    let least = -Infinity
    let most = Infinity
    for (let trip = 0; trip < ROUND_TRIPS; trip++) {
      const askedAt = performance.now()
      const [row] = await this.db.query<{ now: number }>(READ_CLOCK)
      // The embedded database's clock counts whole milliseconds.
      most = Math.min(most, row!.now + 1 - askedAt)
      least = Math.max(least, row!.now - performance.now())
    }
    // The bounds cross when the database's clock was set between two trips, and the lower is then the safe one.
    this.correct(Math.min(least, most), most)
  }

  private correct(least: number, most: number): void {
    const at = performance.now()
    const before = this.offset
    // A slow measurement has a low bound that is far too low, so an offset that still fits is kept, less its drift.
    this.offset = before > most ? least : Math.max(least, before - (at - this.measuredAt) * DRIFT)
    this.measuredAt = at
    if (before - most > JUMP_MS || least - before > JUMP_MS) {
      this.latest = -Infinity
      this.emit('moved')
    }
  }
}
