import { setImmediate } from 'node:timers/promises'

/** A long computation that yields wherever it may be interrupted. */
export type Steps<Result> = Generator<void, Result>

export const SLICE_MS = 5

/** Does a computation once: in slices between which timers fire, or all that is left of it for a caller who cannot wait. */
export class SlicedWork<Result> {
  private outcome?: { result: Result } | { error: unknown }
  private slicing?: Promise<Result>

  constructor(private readonly steps: Steps<Result>) {}

  now(): Result {
    while (!this.outcome) this.step()
    if ('error' in this.outcome) throw this.outcome.error
    return this.outcome.result
  }

  inSlices(): Promise<Result> {
    return (this.slicing ??= this.slice())
  }

  private async slice(): Promise<Result> {
    while (!this.outcome) {
      await setImmediate()
      for (const end = performance.now() + SLICE_MS; !this.outcome && performance.now() < end;) this.step()
    }
    return this.now()
  }

  private step(): void {
    try {
      const { done, value } = this.steps.next()
      if (done) this.outcome = { result: value }
    } catch (error) {
      this.outcome = { error }
    }
  }
}
