import { isDatabaseAway } from '../db/errors.js'
import { firstSlice } from '../model/in-slices.js'

const BATCH = { neverSplit: 8, most: 200, rows: 1000 }
const TRANSACTIONS = 2
/** A second transaction costs more than it gains, unless this many wait or the first has taken this long. */
const WORTH_A_SECOND = { waiting: 50, ms: 3 }

/** In a result's place: the item was left out of the commit, and is to have one of its own. */
export const ALONE = Symbol('alone')

interface Waiting<Item, Result> {
  item: Item
  resolve(result: Result): void
  reject(error: unknown): void
}

/** Items that arrive while others commit go into the next transaction together. */
export class GroupCommit<Item, Result> {
  private readonly waiting: Waiting<Item, Result>[] = []
  private running = 0
  private impatience?: NodeJS.Timeout

  /** When `commitAll` fails for several items, each is tried alone. */
  constructor(
    private readonly commitAll: (items: Item[]) => Promise<(Result | typeof ALONE)[]>,
    private readonly rowsOf: (item: Item) => number = () => 1,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      const count = this.waiting.push({ item, resolve, reject })
      if (this.running === 0 ? count === 1 : count === WORTH_A_SECOND.waiting) setImmediate(() => this.next())
      else if (count === 1) this.waitBriefly()
    })
  }

  private waitBriefly(): void {
    this.impatience = setTimeout(() => this.next(), WORTH_A_SECOND.ms)
  }

  /**
   * Callers that were just `answered` are likely to call again. Taking half of all keeps them in two even groups, so
   * that this thread serves one while the database writes the other.
   */
  private next(answered = 0): void {
    const { waiting } = this
    if (waiting.length === 0 || this.running >= TRANSACTIONS) return
    clearTimeout(this.impatience)
    const share = this.running > 0 ? waiting.length : Math.ceil((answered + waiting.length) / 2)
    const first = waiting.slice(0, Math.min(Math.max(share, BATCH.neverSplit), BATCH.most))
    const batch = waiting.splice(0, firstSlice(first, ({ item }) => this.rowsOf(item), BATCH.rows).length)
    if (waiting.length > 0) this.waitBriefly()
    this.running += 1
    void this.commit(batch).then(() => {
      this.running -= 1
      this.next(batch.length)
    })
  }

  private async commit(batch: Waiting<Item, Result>[]): Promise<void> {
    const alone: Waiting<Item, Result>[] = []
    try {
      const results = await this.commitAll(batch.map(({ item }) => item))
      results.forEach((result, index) => (result === ALONE ? alone.push(batch[index]!) : batch[index]!.resolve(result)))
    } catch (error) {
      if (batch.length === 1 || isDatabaseAway(error)) return batch.forEach((waiting) => waiting.reject(error))
      alone.push(...batch)
    }
    // Alone, each gets its own answer, on the latest config.
    for (const waiting of alone) await this.commit([waiting])
  }
}
