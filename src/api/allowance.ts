// An operation's cost counts its values before it runs. Their size is known only as it runs, and is counted here.
import { LIMITS } from '../model/limits.js'
import { type Refusal, tooLarge } from '../model/refusal.js'
import { Turns } from './turns.js'

export const VALUE_BYTES = 8
export const OBJECT_BYTES = 16

/** Its text, and something for each value: a document of tiny values takes many times its text in memory. */
export function weigh(value: unknown): number {
  if (typeof value === 'string') return VALUE_BYTES + value.length
  if (typeof value !== 'object' || value === null) return VALUE_BYTES
  let bytes = OBJECT_BYTES
  if (Array.isArray(value)) for (const item of value) bytes += weigh(item)
  else for (const key in value) bytes += key.length + weigh(value[key as keyof typeof value])
  return bytes
}

/** An operation that holds more than this is heavy. Only a few of those run at once, and the others never wait. */
const LIGHT_BYTES = 1024 * 1024
const heavyOperations = new Turns(2)

/** What one operation may read from the database, and put into its answer. */
export class Allowance {
  /** Set once either has passed the limit. The operation's whole answer is then this. */
  refusal?: Refusal
  /** Set while it is heavy and its turn has not come. */
  waiting?: Promise<void>
  private bytesRead = 0
  private bytesAnswered = 0
  private lastRead: Promise<unknown> = Promise.resolve()
  private turn?: Promise<() => void>
  private closed = false

  constructor(private readonly limit: number = LIMITS.answerBytes) {}

  /** Reads go one after another, so that the first to pass the limit is the last. `expected` is a guess at its bytes. */
  read<Result>(load: () => Promise<Result> | Result, weightOf: (result: Result) => number, expected = 0) {
    const result = this.lastRead.then(async () => {
      this.check(this.bytesRead, expected)
      if (this.waiting) await this.waiting
      if (this.refusal || this.closed) throw this.refuse()
      const loaded = await load()
      this.check((this.bytesRead += weightOf(loaded)))
      return loaded
    })
    this.lastRead = result.catch(() => {})
    return result
  }

  answer(bytes: number): void {
    this.check((this.bytesAnswered += bytes))
  }

  /** Ends its turn, and whatever is still being resolved for a field that has failed. */
  close(): void {
    this.closed = true
    void this.turn?.then((end) => end())
  }

  private check(bytes: number, expected = 0): void {
    if (bytes > this.limit) this.refusal ??= this.refuse()
    else if (bytes + expected > LIGHT_BYTES && !this.turn && !this.closed) {
      this.turn = heavyOperations.take()
      this.waiting = this.turn.then(() => (this.waiting = undefined))
    }
  }

  private refuse(): Refusal {
    return (
      this.refusal ??
      tooLarge(
        [],
        `The answer, or what is read for it, is larger than the limit of ${this.limit / 2 ** 20} MiB. Ask for smaller pages with "first", or for fewer documents, logs and aliases.`,
      )
    )
  }
}
