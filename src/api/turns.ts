/** Lets a few go at once, and the rest in the order in which they asked. */
export class Turns {
  private readonly waiting: (() => void)[] = []

  constructor(private free = 1) {}

  /** Resolves to the function that ends the turn. */
  async take(): Promise<() => void> {
    if (this.free > 0) this.free--
    else await new Promise<void>((resolve) => this.waiting.push(resolve))
    return () => {
      const next = this.waiting.shift()
      if (next) next()
      else this.free++
    }
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    const end = await this.take()
    return work().finally(end)
  }
}
