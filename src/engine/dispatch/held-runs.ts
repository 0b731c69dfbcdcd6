// The dispatcher's collections. A Map or a Set that lives long leaves its entries in each table that it outgrows, so
// V8 would move every run that passed through one to the old heap, with all that the run refers to.
import type { HeldRun } from './held-run.js'

export class RunsById {
  private readonly cells = new Map<string, { held: HeldRun | undefined }>()

  get(id: string): HeldRun | undefined {
    return this.cells.get(id)?.held
  }

  all(): HeldRun[] {
    return Array.from(this.cells.values(), ({ held }) => held!)
  }

  add(held: HeldRun): void {
    this.cells.set(held.id, { held })
  }

  delete(id: string): void {
    const cell = this.cells.get(id)
    if (cell) cell.held = undefined
    this.cells.delete(id)
  }
}

/** Those with an attempt in flight, in no order. */
export class RunningRuns {
  private readonly runs: HeldRun[] = []

  get size(): number {
    return this.runs.length
  }

  has(held: HeldRun): boolean {
    return this.runs[held.place] === held
  }

  all(): HeldRun[] {
    return [...this.runs]
  }

  add(held: HeldRun): void {
    held.place = this.runs.push(held) - 1
  }

  delete({ place }: HeldRun): void {
    const last = this.runs.pop()!
    if (place < this.runs.length) this.runs[(last.place = place)] = last
  }
}
