import type { Performer } from '../../targets/contract.js'
import type { HeldRun } from './held-run.js'

// A lane or an owner starts an attempt only while it has at most this many times the slots that are still free. So
// one alone can use most of a server, and however many are slow, some slots are left for the next.
const LANE_SHARE = 3
const OWNER_SHARE = 9
/** A lane keeps as many waiting runs as it would start, at its present pace, in this many reviews. */
const PATIENCE = 8

class Lane {
  /** For each owner its waiting runs, oldest first. Owners take turns. */
  readonly queues = new Map<string, Queue>()
  waiting = 0
  running = 0
  started = 0
  waitedAtLastReview = false
  /** Set once runs were handed back: how many may wait here. The rest wait in the database, where any server finds them. */
  allowance: number | null = null

  constructor(readonly pool: ReturnType<Performer['poolOf']>) {}
}

interface Queue {
  runs: HeldRun[]
  next: number
}

const add = (counts: Map<string, number>, key: string, change: number) =>
  counts.set(key, (counts.get(key) ?? 0) + change)

/** Shares a server's slots among the runs that wait for one. */
export class Slots {
  waiting = 0
  running = 0
  private readonly lanes = new Map<string, Lane>()
  /** The lanes in which runs wait, the one that was served last at the end. */
  private readonly active = new Set<Lane>()
  private readonly byOwner = new Map<string, number>()
  private readonly byPool = new Map<string, number>()

  constructor(
    private readonly concurrency: number,
    private readonly performer: Performer,
  ) {}

  add(held: HeldRun): void {
    let lane = this.lanes.get(held.lane)
    if (!lane) this.lanes.set(held.lane, (lane = new Lane(this.performer.poolOf(held.lane))))
    const queue = lane.queues.get(held.owner)
    if (queue) queue.runs.push(held)
    else lane.queues.set(held.owner, { runs: [held], next: 0 })
    lane.waiting += 1
    this.waiting += 1
    this.active.add(lane)
  }

  /**
   * Gives free slots to waiting runs, in rounds of one for each lane, and returns whether `mayGoOn` stopped it after
   * one. `start` returns false for a run that no longer wants a slot.
   */
  fill(start: (held: HeldRun) => boolean, mayGoOn: () => boolean): boolean {
    const open = [...this.active]
    while (open.length > 0) {
      let kept = 0
      for (let index = 0; index < open.length; index++) {
        const lane = open[index]!
        const held = this.freeIn(lane) > 0 ? this.nextIn(lane) : undefined
        if (!held) continue
        // Before the start, which may free it again.
        this.occupy(lane, held, 1)
        if (start(held)) lane.started += 1
        else this.occupy(lane, held, -1)
        open[kept++] = lane
      }
      if (kept < open.length) open.length = kept
      if (kept > 0 && !mayGoOn()) return true
    }
    return false
  }

  free(held: HeldRun): void {
    this.occupy(this.lanes.get(held.lane)!, held, -1)
  }

  /** Whether runs wait in this lane, and in no other. */
  waitsAlone(laneName: string): boolean {
    return this.active.size === 1 && this.active.has(this.lanes.get(laneName)!)
  }

  isCongested(laneName: string): boolean {
    return this.lanes.get(laneName)?.allowance != null
  }

  /** How many more runs a lane should take from the database. */
  appetite(laneName: string): number {
    const lane = this.lanes.get(laneName)
    if (!lane || lane.allowance === null) return Infinity
    return lane.waiting > lane.allowance / 2 ? 0 : lane.allowance + this.freeIn(lane) - lane.waiting
  }

  /** The database has no more for this lane. */
  relieve(laneName: string): void {
    const lane = this.lanes.get(laneName)
    if (lane) lane.allowance = null
  }

  congestedLanes(): string[] {
    return [...this.lanes].filter(([, lane]) => lane.allowance !== null).map(([name]) => name)
  }

  /** Called at a steady pace. Takes out the runs that would wait long, to be handed back. */
  review(): HeldRun[] {
    const surplus: HeldRun[] = []
    for (const [name, lane] of this.lanes) {
      const keep = lane.started * PATIENCE
      if (lane.allowance !== null || (lane.waitedAtLastReview && lane.waiting > keep)) {
        lane.allowance = keep
        if (lane.waitedAtLastReview) this.shed(lane, keep, surplus)
      }
      lane.started = 0
      lane.waitedAtLastReview = lane.waiting > 0
      if (lane.waiting + lane.running === 0) this.lanes.delete(name)
    }
    for (const counts of [this.byOwner, this.byPool])
      for (const [key, count] of counts) if (count === 0) counts.delete(key)
    return surplus
  }

  private shed(lane: Lane, keep: number, surplus: HeldRun[]): void {
    if (lane.waiting <= keep) return
    const each = Math.ceil(keep / lane.queues.size)
    for (const [owner, queue] of lane.queues) {
      for (const held of queue.runs.splice(queue.next + each)) {
        surplus.push(held)
        this.leave(lane)
      }
      if (each === 0) lane.queues.delete(owner)
    }
  }

  private freeIn({ running, pool }: Lane): number {
    const free = this.concurrency - this.running
    const share = running > LANE_SHARE * free ? 0 : Math.floor((LANE_SHARE * free - running) / (LANE_SHARE + 1)) + 1
    return Math.min(free, share, pool ? pool.size - (this.byPool.get(pool.key) ?? 0) : Infinity)
  }

  private nextIn(lane: Lane): HeldRun | undefined {
    const most = OWNER_SHARE * (this.concurrency - this.running)
    for (const [owner, queue] of lane.queues) {
      if ((this.byOwner.get(owner) ?? 0) > most) continue
      const held = queue.runs[queue.next++]!
      if (queue.next * 2 >= queue.runs.length) {
        queue.runs = queue.runs.slice(queue.next)
        queue.next = 0
      }
      if (lane.queues.size > 1 || queue.runs.length === 0) {
        lane.queues.delete(owner)
        if (queue.runs.length > 0) lane.queues.set(owner, queue)
      }
      this.leave(lane)
      // Slots come free one at a time, so a lane that stayed in front would get every one.
      if (this.active.size > 1 && this.active.delete(lane)) this.active.add(lane)
      return held
    }
    return undefined
  }

  private leave(lane: Lane): void {
    this.waiting -= 1
    if (--lane.waiting === 0) this.active.delete(lane)
  }

  private occupy(lane: Lane, held: HeldRun, change: 1 | -1): void {
    this.running += change
    lane.running += change
    add(this.byOwner, held.owner, change)
    if (lane.pool) add(this.byPool, lane.pool.key, change)
  }
}
