// The duty that takes runs which wait in the database: retries, what was handed back, and what others left.
import type { Dispatcher } from '../dispatch/dispatcher.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import type { Changes } from '../unit-of-work/changes.js'
import { lockReady } from './lock-ready.js'
import { readyLanes } from './ready-queues.js'

const BATCH = 2000
const LOCKED_RETRY = 5

export class Claimer {
  readonly ledgers = new WeakSet<Changes>()
  /** Those of remote workers too. */
  readonly batches: Batches
  /** Remote workers that wait in `claimRuns`. */
  private readonly waiters = new Set<{ lanes: string[]; wake(): void }>()

  constructor(
    private readonly runtime: Runtime,
    private readonly dispatcher: Dispatcher,
  ) {
    this.batches = new Batches(runtime, BATCH, 'A run could not be claimed')
  }

  /** Calls `wake` when one of the lanes has a ready run. Returns the way to stop waiting. */
  watch(lanes: string[], wake: () => void): () => void {
    const waiter = { lanes, wake }
    this.waiters.add(waiter)
    return () => this.waiters.delete(waiter)
  }

  wakeAll(): void {
    for (const waiter of this.waiters) waiter.wake()
  }

  async step(): Promise<number | null> {
    const { runtime, dispatcher } = this
    const lanes = await readyLanes(runtime.db, this.batches.except)
    const now = runtime.clock.now()
    const ready = new Set(lanes.filter(({ readyAt }) => readyAt <= now).map(({ lane }) => lane))
    for (const waiter of this.waiters) if (waiter.lanes.some((lane) => ready.has(lane))) waiter.wake()
    for (const lane of dispatcher.slots.congestedLanes())
      if (!ready.has(lane) && !dispatcher.reporter.busy) dispatcher.slots.relieve(lane)
    const hungry = [...ready].filter((lane) => dispatcher.appetite(lane) > 0).slice(0, BATCH)
    if (hungry.length === 0) return lanes.find(({ readyAt }) => readyAt > now)?.readyAt ?? null
    const wanted = new Map(
      hungry.map((lane) => [lane, Math.min(dispatcher.appetite(lane), Math.ceil(BATCH / hungry.length))]),
    )
    const ledger = await this.batches.transact(async (ledger, { limit, except, pick }) => {
      this.ledgers.add(ledger)
      const rows = await lockReady(ledger.tx, wanted, limit, ledger.now, except)
      pick(idsOf(rows))
      // Writing the ledger takes every ready run in it.
      await ledger.openRuns(rows)
      return ledger
    })
    return ledger.written.runs.length > 0 ? now : runtime.clock.now() + LOCKED_RETRY
  }
}
