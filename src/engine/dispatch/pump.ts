import type { HeldRun } from './held-run.js'
import type { Slots } from './slots.js'

/** After this long without yielding, timers and sockets get their turn. */
const LONGEST_STRETCH = 20
/** Few enough that what these attempts make is garbage before a collection would move it. */
const ROUNDS_AT_ONCE = 100
const SETTLED = Promise.resolve()

/** Starts the runs that have a slot: as soon as it can, but never for long without yielding. */
export class Pump {
  /** It is about to start some. */
  isPending = false
  private isStarting = false
  /** Until when it may start attempts in this turn of the event loop. Null before it has started any. */
  private stretchEnd: number | null = null

  constructor(
    private readonly slots: Slots,
    private readonly mayStart: () => boolean,
    private readonly start: (held: HeldRun) => boolean,
  ) {}

  soon(): void {
    if (this.isPending || this.slots.waiting === 0) return
    this.isPending = true
    // queueMicrotask makes an async resource for each call.
    if (this.hasTime()) return void SETTLED.then(this.resume)
    setImmediate(this.resume)
  }

  /** From inside a start, it is as `soon`. */
  now(): void {
    if (this.isStarting || !this.hasTime()) return this.soon()
    let rounds = 0
    const mayGoOn = () => ++rounds < ROUNDS_AT_ONCE && this.hasTime()
    this.isStarting = true
    try {
      if (this.mayStart() && this.slots.fill(this.start, mayGoOn)) this.soon()
    } finally {
      this.isStarting = false
    }
  }

  private readonly resume = (): void => {
    this.isPending = false
    this.now()
  }

  private hasTime(): boolean {
    const now = performance.now()
    if (this.stretchEnd === null) {
      this.stretchEnd = now + LONGEST_STRETCH
      setImmediate(() => (this.stretchEnd = null))
    }
    return now < this.stretchEnd
  }
}
