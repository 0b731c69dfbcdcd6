import schedule from 'node-schedule'
import type { Clock } from '../db/clock/clock.js'

// Nearer than this, the date could pass before node-schedule reads it, and it would drop the job.
const NEAR = 3
const LONGEST_TIMEOUT = 2 ** 31 - 1

/** Rings once at the earliest instant that it was set for, by the engine's clock, and never before it. */
export class Alarm {
  private at = Infinity
  private readonly job = new schedule.Job(() => this.arm())
  private timeout?: NodeJS.Timeout
  private immediate?: NodeJS.Immediate

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {
    clock.setMaxListeners(0).on('moved', this.arm)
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
  }

  private readonly arm = (): void => {
    this.job.cancel()
    clearTimeout(this.timeout)
    clearImmediate(this.immediate)
    if (this.at === Infinity) return
    const wait = this.at - this.clock.now()
    if (wait <= 0) this.immediate = setImmediate(this.ringIfDue)
    else if (wait <= NEAR || !this.job.schedule(new Date(Date.now() + wait - 1)))
      this.timeout = setTimeout(this.ringIfDue, 1)
    // node-schedule goes by this machine's wall clock, and is late by as much as that is set back. This timer is not.
    else this.timeout = setTimeout(this.ringIfDue, Math.min(wait + 1, LONGEST_TIMEOUT))
  }

  private readonly ringIfDue = (): void => {
    if (this.clock.now() < this.at) return this.arm()
    this.at = Infinity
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
