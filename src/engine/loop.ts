import { isDatabaseAway } from '../db/errors.js'
import { Alarm } from './alarm.js'
import type { Runtime } from './runtime.js'

/** Does a bounded batch of a background service, and says when there is more to do: an instant, or null for "when woken". */
export type Step = () => Promise<number | null>

const LONGEST_BACKOFF = 2000

/** Owns the timing, back-off, logging and shutdown of one background background service. */
export class Loop {
  private readonly alarm: Alarm
  private running?: Promise<void>
  private again = false
  private failures = 0
  private backoff?: NodeJS.Timeout
  private stopped = false

  constructor(
    private readonly runtime: Pick<Runtime, 'clock' | 'log'>,
    private readonly name: string,
    private readonly step: Step,
  ) {
    this.alarm = new Alarm(runtime.clock, () => this.wake())
  }

  get busy(): boolean {
    return this.running !== undefined
  }

  wake(): void {
    if (this.stopped || this.backoff) return
    this.again = true
    this.running ??= this.run()
  }

  wakeBy(at: number | null): void {
    if (at !== null && !this.stopped) this.alarm.setBy(at)
  }

  async idle(): Promise<void> {
    while (this.running) await this.running
  }

  async stop(): Promise<void> {
    this.stopped = true
    clearTimeout(this.backoff)
    this.alarm.close()
    await this.running
  }

  private async run(): Promise<void> {
    try {
      while (this.again && !this.stopped) {
        this.again = false
        const next = await this.step()
        if (next !== null && next <= this.runtime.clock.now()) this.again = true
        else this.wakeBy(next)
      }
      this.failures = 0
    } catch (error) {
      const level = !isDatabaseAway(error) ? 'error' : this.failures === 0 ? 'warn' : 'debug'
      this.runtime.log[level](
        { err: error, service: this.name },
        'A background service failed, and will be tried again',
      )
      const retry = () => {
        this.backoff = undefined
        this.wake()
      }
      if (!this.stopped) this.backoff = setTimeout(retry, Math.min(20 * 2 ** this.failures++, LONGEST_BACKOFF))
    }
    this.running = undefined
  }
}
