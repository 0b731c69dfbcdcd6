// The service that fires what is due.
import { tables } from '../../db/bulk/tables.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { settleDue } from './due-occurrences.js'
import { type Due, type DueKey, lockDue } from './lock-due.js'

/** Larger batches outlive V8's young heap, and smaller ones cost PostgreSQL more. */
const A_BATCH = { firings: 1000, bytes: 3 * 1024 * 1024 }
/** However large the last batch's definitions were. `lockDue` has the hard bound. */
const FEWEST = 50
/** How soon to come back to a due activity that another transaction holds. */
const LOCKED_RETRY = 5
/** A stop waits for the step. */
const LONGEST_STEP = 1000

/** Locks a batch of due activities in the unit of work and settles it. If it settles all, `last` is where it ended. */
export async function fireBatch(uow: UnitOfWork, due: Due, onLocked?: (ids: string[]) => void) {
  const { rows, more } = await lockDue(uow.tx, due)
  onLocked?.(idsOf(rows))
  const activities: LockedActivity[] = rows.map((row) =>
    uow.openActivity(tables.state.copy(row), row, { definition: row.definition, bytes: row.bytes }),
  )
  await uow.countSoleRuns(activities)
  const settled = await settleDue(uow, activities)
  const last: DueKey | undefined = settled ? rows.at(-1) : undefined
  return { more: more || !settled, last, count: rows.length, bytes: rows.reduce((sum, { bytes }) => sum + bytes, 0) }
}

export class Firer {
  readonly batches: Batches
  private lastLooked = 0
  /** How far this step has come. What it has passed over, such as a locked row, the next one finds. */
  private reached?: DueKey
  /** How many activities like the last ones make a batch. */
  private fitting = A_BATCH.firings

  constructor(
    private readonly runtime: Runtime,
    /** Awaited between the batches of a backlog. */
    private readonly keepPace: () => Promise<void>,
  ) {
    this.batches = new Batches(runtime, A_BATCH.firings, 'An activity could not be fired')
  }

  async step(): Promise<number | null> {
    const { db, clock } = this.runtime
    this.reached = undefined
    if (await this.fireOnce()) {
      // With a backlog, one batch is decided here while the database writes another.
      const firing = Array.from({ length: db.kind === 'postgres' ? 2 : 1 }, () => this.keepFiring())
      for (const each of await Promise.allSettled(firing)) if (each.status === 'rejected') throw each.reason
      return clock.now()
    }
    const [next] = await db.query<{ at: number }>(
      'select next_run_at as at from activity_state where next_run_at is not null and id <> all($1::uuid[]) order by 1 limit 1',
      [this.batches.except],
    )
    return next ? (next.at > this.lastLooked ? next.at : clock.now() + LOCKED_RETRY) : null
  }

  private async keepFiring(): Promise<void> {
    const until = performance.now() + LONGEST_STEP
    do await this.keepPace()
    while ((await this.fireOnce()) && performance.now() < until)
  }

  private fireOnce(): Promise<boolean> {
    const after = this.reached
    return this.batches.transact(async (uow, { limit, except, pick }) => {
      this.lastLooked = uow.now
      const due = { by: uow.now, limit: Math.min(limit, this.fitting), except, after }
      const { more, last, count, bytes } = await fireBatch(uow, due, pick)
      if (count > 0) this.fitting = Math.max(FEWEST, Math.floor((A_BATCH.bytes * count) / bytes))
      this.reached = last
      return more
    })
  }
}
