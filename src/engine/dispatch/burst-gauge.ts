/** At this pace it is the processor, and no slow receiver, that keeps runs waiting. */
const BURST = { starts: 128, ms: 80 }

/** Tells from the pace of starts whether a burst is under way. */
export class BurstGauge {
  private starts = 0
  private readAt = 0
  private until = 0

  get isOn(): boolean {
    return performance.now() < this.until
  }

  started(): void {
    if (++this.starts % BURST.starts !== 0) return
    const now = performance.now()
    if (now - this.readAt < BURST.ms) this.until = now + BURST.ms
    this.readAt = now
  }

  /** So many runs are about to start, and may be a burst from the first. */
  expect(count: number): void {
    if (count < BURST.starts) return
    this.readAt = performance.now()
    this.until = this.readAt + BURST.ms
  }
}
