import { Clock } from './clock.js'

/** A clock that stands still until it is moved. */
export class ManualClock extends Clock {
  constructor(private instant = Date.now()) {
    super()
  }

  now(): number {
    return this.instant
  }

  set(instant: number): void {
    this.instant = instant
    this.emit('moved')
  }

  /** Time goes by as it does of itself, with no jump. Whoever calls this rings the alarms. */
  pass(instant: number): void {
    this.instant = instant
  }

  advance(ms: number): void {
    this.set(this.instant + ms)
  }
}
