import schedule from 'node-schedule'
import type { Clock } from '../db/clock/clock.js'
import { unwatchWallClock, watchWallClock } from './wall-clock.js'

const alarmsOf = new WeakMap<Clock, Set<Alarm>>()

/** Rings once at the earliest instant that it was set for, by the engine's clock, and never before it. */
export class Alarm {
  private at = Infinity
  private readonly job = new schedule.Job(() => this.ringIfDue())
  private immediate?: NodeJS.Immediate

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {
    clock.setMaxListeners(0).on('moved', this.arm)
    alarmsOf.set(clock, (alarmsOf.get(clock) ?? new Set<Alarm>()).add(this))
  }

  /** For a clock that is moved by hand: when the first of its alarms is due. */
  static earliest(clock: Clock): number {
    return Math.min(...[...(alarmsOf.get(clock) ?? [])].map(({ at }) => at))
  }

  static ringDue(clock: Clock): void {
    for (const alarm of [...(alarmsOf.get(clock) ?? [])]) if (alarm.at <= clock.now()) alarm.ringIfDue()
  }

  setBy(at: number): void {
    if (at >= this.at) return
    this.at = at
    this.arm()
  }

  clear(): void {
    this.at = Infinity
    this.arm()
  }

  close(): void {
    this.clear()
    this.clock.off('moved', this.arm)
    alarmsOf.get(this.clock)!.delete(this)
  }

  private readonly arm = (): void => {
    this.job.cancel()
    clearImmediate(this.immediate)
    if (this.at === Infinity) return unwatchWallClock(this.arm)
    const wait = this.at - this.clock.now()
    // node-schedule refuses a date that has passed by the time it reads it.
    if (wait > 0 && this.job.schedule(new Date(Date.now() + wait))) watchWallClock(this.arm)
    else this.immediate = setImmediate(this.ringIfDue)
  }

  private readonly ringIfDue = (): void => {
    if (this.clock.now() < this.at) return this.arm()
    this.clear()
    this.ring()
  }
}

/** Fails if the clock is set back so far that the wait would take more than `longest`. */
export function untilInstant(clock: Clock, at: number, longest = Infinity): Promise<void> {
  return new Promise((resolve, reject) => {
    const end = (error?: Error) => {
      alarm.close()
      clock.off('moved', check)
      if (error) reject(error)
      else resolve()
    }
    const check = () => at - clock.now() > longest && end(new Error('The clock was set back'))
    const alarm = new Alarm(clock, end)
    clock.on('moved', check)
    alarm.setBy(at)
    check()
  })
}
