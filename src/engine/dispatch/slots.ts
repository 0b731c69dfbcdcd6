import type { Executor } from '../../targets/contract.js'
import type { HeldRun } from './held-run.js'

// A queue or an owner starts an attempt only while it has at most this many times the slots that are still free. So
// one alone can use most of a server, and however many are slow, some slots are left for the next.
const QUEUE_SHARE = 3
const OWNER_SHARE = 9
/** A queue keeps as many waiting runs as it would start, at its present pace, in this many reviews. */
const PATIENCE = 8

class Queue {
  /** For each owner its waiting runs, oldest first. Owners take turns. */
  readonly owners = new Map<string, OwnerLine>()
  waiting = 0
  running = 0
  started = 0
  waitedAtLastReview = false
  /** Set once runs were handed back: how many may wait here. The rest wait in the database, where any server finds them. */
  allowance: number | null = null

  constructor(readonly pool: ReturnType<Executor['poolOf']>) {}
}

interface OwnerLine {
  runs: HeldRun[]
  next: number
}

const add = (counts: Map<string, number>, key: string, change: number) =>
  counts.set(key, (counts.get(key) ?? 0) + change)

/** Shares a server's slots among the runs that wait for one. */
export class Slots {
  waiting = 0
  running = 0
  private readonly queues = new Map<string, Queue>()
  /** The queues in which runs wait, the one that was served last at the end. */
  private readonly active = new Set<Queue>()
  private readonly byOwner = new Map<string, number>()
  private readonly byPool = new Map<string, number>()

  constructor(
    private readonly concurrency: number,
    private readonly executor: Executor,
  ) {}

  add(held: HeldRun): void {
    let queue = this.queues.get(held.queue)
    if (!queue) this.queues.set(held.queue, (queue = new Queue(this.executor.poolOf(held.queue))))
    const line = queue.owners.get(held.owner)
    if (line) line.runs.push(held)
    else queue.owners.set(held.owner, { runs: [held], next: 0 })
    queue.waiting += 1
    this.waiting += 1
    this.active.add(queue)
  }

  /**
   * Gives free slots to waiting runs, in rounds of one for each queue, and returns whether `mayGoOn` stopped it after
   * one. `start` returns false for a run that no longer wants a slot.
   */
  fill(start: (held: HeldRun) => boolean, mayGoOn: () => boolean): boolean {
    const open = [...this.active]
    while (open.length > 0) {
      let kept = 0
      for (let index = 0; index < open.length; index++) {
        const queue = open[index]!
        const held = this.freeIn(queue) > 0 ? this.nextIn(queue) : undefined
        if (!held) continue
        // Before the start, which may free it again.
        this.occupy(queue, held, 1)
        if (start(held)) queue.started += 1
        else this.occupy(queue, held, -1)
        open[kept++] = queue
      }
      if (kept < open.length) open.length = kept
      if (kept > 0 && !mayGoOn()) return true
    }
    return false
  }

  free(held: HeldRun): void {
    this.occupy(this.queues.get(held.queue)!, held, -1)
  }

  /** Whether runs wait in this queue, and in no other. */
  waitsAlone(queueName: string): boolean {
    return this.active.size === 1 && this.active.has(this.queues.get(queueName)!)
  }

  isCongested(queueName: string): boolean {
    return this.queues.get(queueName)?.allowance != null
  }

  /** How many more runs a queue should take from the database. */
  capacity(queueName: string): number {
    const queue = this.queues.get(queueName)
    if (!queue || queue.allowance === null) return Infinity
    return queue.waiting > queue.allowance / 2 ? 0 : queue.allowance + this.freeIn(queue) - queue.waiting
  }

  /** The database has no more for this queue. */
  relieve(queueName: string): void {
    const queue = this.queues.get(queueName)
    if (queue) queue.allowance = null
  }

  congestedQueues(): string[] {
    return [...this.queues].filter(([, queue]) => queue.allowance !== null).map(([name]) => name)
  }

  /** Called at a steady pace. Takes out the runs that would wait long, to be handed back. */
  review(): HeldRun[] {
    const surplus: HeldRun[] = []
    for (const [name, queue] of this.queues) {
      const keep = queue.started * PATIENCE
      if (queue.allowance !== null || (queue.waitedAtLastReview && queue.waiting > keep)) {
        queue.allowance = keep
        if (queue.waitedAtLastReview) this.shed(queue, keep, surplus)
      }
      queue.started = 0
      queue.waitedAtLastReview = queue.waiting > 0
      if (queue.waiting + queue.running === 0) this.queues.delete(name)
    }
    for (const counts of [this.byOwner, this.byPool])
      for (const [key, count] of counts) if (count === 0) counts.delete(key)
    return surplus
  }

  private shed(queue: Queue, keep: number, surplus: HeldRun[]): void {
    if (queue.waiting <= keep) return
    const each = Math.ceil(keep / queue.owners.size)
    for (const [owner, line] of queue.owners) {
      for (const held of line.runs.splice(line.next + each)) {
        surplus.push(held)
        this.leave(queue)
      }
      if (each === 0) queue.owners.delete(owner)
    }
  }

  private freeIn({ running, pool }: Queue): number {
    const free = this.concurrency - this.running
    const share = running > QUEUE_SHARE * free ? 0 : Math.floor((QUEUE_SHARE * free - running) / (QUEUE_SHARE + 1)) + 1
    return Math.min(free, share, pool ? pool.size - (this.byPool.get(pool.key) ?? 0) : Infinity)
  }

  private nextIn(queue: Queue): HeldRun | undefined {
    const most = OWNER_SHARE * (this.concurrency - this.running)
    for (const [owner, line] of queue.owners) {
      if ((this.byOwner.get(owner) ?? 0) > most) continue
      const held = line.runs[line.next++]!
      if (line.next * 2 >= line.runs.length) {
        line.runs = line.runs.slice(line.next)
        line.next = 0
      }
      if (queue.owners.size > 1 || line.runs.length === 0) {
        queue.owners.delete(owner)
        if (line.runs.length > 0) queue.owners.set(owner, line)
      }
      this.leave(queue)
      // Slots come free one at a time, so a queue that stayed in front would get every one.
      if (this.active.size > 1 && this.active.delete(queue)) this.active.add(queue)
      return held
    }
    return undefined
  }

  private leave(queue: Queue): void {
    this.waiting -= 1
    if (--queue.waiting === 0) this.active.delete(queue)
  }

  private occupy(queue: Queue, held: HeldRun, change: 1 | -1): void {
    this.running += change
    queue.running += change
    add(this.byOwner, held.owner, change)
    if (queue.pool) add(this.byPool, queue.pool.key, change)
  }
}
