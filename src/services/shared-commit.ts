import type { Caller } from '../access/caller.js'
import type { ActiveRun } from '../db/entities/run.js'
import { isDatabaseAway } from '../db/errors.js'
import { transact, type UnitOfWork } from '../engine/index.js'
import { Refusal } from '../model/refusal.js'
import type { App } from './app.js'
import { audited, guarded, type Mutation, type Work } from './mutate.js'

const BATCH = { neverSplit: 8, most: 200 }
const TRANSACTIONS = 2
/** A second transaction costs more than it gains, unless this many wait or the first has taken this long. */
const WORTH_A_SECOND = { waiting: 50, ms: 10 }

interface SharedMutation extends Mutation {
  /** The one run that its work changes. It is in the unit of work, locked, before the work begins, if it exists. */
  run?: Pick<ActiveRun, 'id' | 'activityId'>
}

interface Waiting {
  run: SharedMutation['run']
  work(uow: UnitOfWork): Promise<unknown>
  resolve(result: unknown): void
  reject(error: unknown): void
}

/** Mutations that arrive while others commit go into the next transaction together. */
class SharedCommits {
  private readonly waiting: Waiting[] = []
  private running = 0
  private impatience?: NodeJS.Timeout

  constructor(private readonly app: App) {}

  add(waiting: Waiting): void {
    const count = this.waiting.push(waiting)
    if (this.running === 0 ? count === 1 : count === WORTH_A_SECOND.waiting) setImmediate(() => this.next())
    else if (count === 1) this.waitBriefly()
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
    const batch = waiting.splice(0, Math.min(Math.max(share, BATCH.neverSplit), BATCH.most))
    if (waiting.length > 0) this.waitBriefly()
    this.running += 1
    void this.commit(batch).then(() => {
      this.running -= 1
      this.next(batch.length)
    })
  }

  private async commit(batch: Waiting[]): Promise<void> {
    const refused = new Set<Waiting>()
    try {
      const results = await transact(this.app, {}, async (uow) => {
        refused.clear()
        uow.maySplit = batch.length > 1
        await uow.lockRuns(batch.flatMap(({ run }) => run ?? []))
        const results = []
        for (const waiting of batch) {
          try {
            results.push(await waiting.work(uow))
          } catch (error) {
            if (batch.length === 1 || !(error instanceof Refusal)) throw error
            refused.add(waiting)
            results.push(undefined)
          }
        }
        return results
      })
      batch.forEach((waiting, index) => refused.has(waiting) || waiting.resolve(results[index]))
    } catch (error) {
      if (batch.length === 1 || isDatabaseAway(error)) {
        return batch.forEach((waiting) => waiting.reject(error))
      }
      batch.forEach((waiting) => refused.add(waiting))
    }
    // Alone, each gets its own answer, on the latest config.
    for (const waiting of refused) await this.commit([waiting])
  }
}

const queues = new WeakMap<App, { locking: SharedCommits; free: SharedCommits }>()

/** Like `mutate`, for work that locks nothing by itself and refuses before it touches the unit of work. */
export function mutateShared<T>(app: App, caller: Caller, mutation: SharedMutation, work: Work<T>): Promise<T> {
  if (!queues.has(app)) queues.set(app, { locking: new SharedCommits(app), free: new SharedCommits(app) })
  const { run } = mutation
  // Apart, so that a wait for a lock holds up none that needs no lock.
  const queue = queues.get(app)![run ? 'locking' : 'free']
  return guarded(
    app,
    caller,
    mutation,
    () =>
      new Promise<T>((resolve, reject) => queue.add({ run, work: audited(caller, mutation, work), resolve, reject })),
  )
}
