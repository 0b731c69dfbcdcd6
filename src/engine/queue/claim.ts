// The service that takes runs which wait in the database: retries, what was handed back, and what others left.
import type { Dispatcher } from '../dispatch/dispatcher.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import type { Changes } from '../unit-of-work/changes.js'
import { lockReady } from './lock-ready.js'
import { readyQueues } from './ready-queues.js'

const BATCH = 2000
const LOCKED_RETRY = 5

export class Claimer {
  readonly units = new WeakSet<Changes>()
  /** Those of remote workers too. */
  readonly batches: Batches
  /** Remote workers that wait in `claimRuns`. */
  private readonly waiters = new Set<{ queues: string[]; wake(): void }>()

  constructor(
    private readonly runtime: Runtime,
    private readonly dispatcher: Dispatcher,
  ) {
    this.batches = new Batches(runtime, BATCH, 'A run could not be claimed')
  }

  /** Calls `wake` when one of the queues has a ready run. Returns the way to stop waiting. */
  watch(queues: string[], wake: () => void): () => void {
    const waiter = { queues, wake }
    this.waiters.add(waiter)
    return () => this.waiters.delete(waiter)
  }

  wakeAll(): void {
    for (const waiter of this.waiters) waiter.wake()
  }

  async step(): Promise<number | null> {
    const { runtime, dispatcher } = this
    const queues = await readyQueues(runtime.db, this.batches.except)
    const now = runtime.clock.now()
    const ready = new Set(queues.filter(({ readyAt }) => readyAt <= now).map(({ queue }) => queue))
    for (const waiter of this.waiters) if (waiter.queues.some((queue) => ready.has(queue))) waiter.wake()
    for (const queue of dispatcher.slots.congestedQueues())
      if (!ready.has(queue) && !dispatcher.completer.busy) dispatcher.slots.relieve(queue)
    const open = [...ready].filter((queue) => dispatcher.capacity(queue) > 0).slice(0, BATCH)
    if (open.length === 0) return queues.find(({ readyAt }) => readyAt > now)?.readyAt ?? null
    const wanted = new Map(
      open.map((queue) => [queue, Math.min(dispatcher.capacity(queue), Math.ceil(BATCH / open.length))]),
    )
    const uow = await this.batches.transact(async (uow, { limit, except, pick }) => {
      this.units.add(uow)
      const rows = await lockReady(uow.tx, wanted, limit, uow.now, except)
      pick(idsOf(rows))
      // Writing the unit of work takes every ready run in it.
      await uow.openRuns(rows)
      return uow
    })
    return uow.written.runs.length > 0 ? now : runtime.clock.now() + LOCKED_RETRY
  }
}
