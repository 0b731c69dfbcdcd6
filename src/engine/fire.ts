// The duty that fires what is due.
import { CommitUnknownError, isDatabaseAway } from '../db/errors.js'
import { fromMillis } from '../db/table.js'
import { tables } from '../db/tables.js'
import type { Ledger } from './ledger.js'
import type { LockedActivity } from './locked-activity.js'
import type { Runtime } from './runtime.js'
import { settleDue } from './settle.js'
import { type Due, lockDue } from './sql/lock-due.js'
import { transact } from './transact.js'

export const FIRINGS_PER_BATCH = 2000
/** How soon to come back to a due activity that another transaction holds. */
const LOCKED_RETRY = 5
const QUARANTINE = 60_000

/** Locks a batch of due activities in the ledger and settles it. */
export async function fireBatch(ledger: Ledger, due: Due, onLocked?: (ids: string[]) => void) {
  const { rows, more } = await lockDue(ledger.tx, due)
  const activities: LockedActivity[] = rows.map((row) =>
    ledger.openActivity(tables.state.copy(row), row, { definition: row.definition, bytes: row.bytes }),
  )
  onLocked?.(activities.map(({ id }) => id))
  const settled = await settleDue(ledger, activities)
  return { more: more || !settled, lastId: activities.at(-1)?.id }
}

export class Firer {
  /** Activities whose firing throws, and until when they are left out, so that they hold up no other. */
  private readonly quarantined = new Map<string, number>()

  constructor(
    private readonly runtime: Runtime,
    /** Awaited between the batches of a backlog. */
    private readonly keepPace: () => Promise<void>,
  ) {}

  get except(): string[] {
    const now = this.runtime.clock.now()
    for (const [id, until] of this.quarantined) if (until <= now) this.quarantined.delete(id)
    return [...this.quarantined.keys()]
  }

  async step(): Promise<number | null> {
    const { db, clock } = this.runtime
    if (await this.fireOnce()) {
      await this.keepPace()
      // With a backlog, one batch is decided here while the database writes another.
      const lanes = db.kind === 'postgres' ? [this.fireOnce(), this.fireOnce()] : []
      for (const lane of await Promise.allSettled(lanes)) if (lane.status === 'rejected') throw lane.reason
      return clock.now()
    }
    const [next] = await db.query<{ at: number }>(
      'select next_run_at as at from activity_state where next_run_at is not null and id <> all($1::uuid[]) order by 1 limit 1',
      [this.except],
    )
    return next ? (next.at > this.lastLooked ? next.at : clock.now() + LOCKED_RETRY) : null
  }

  private lastLooked = 0

  private async fireOnce(): Promise<boolean> {
    let locked: string[] = []
    try {
      return await transact(this.runtime, {}, async (ledger) => {
        this.lastLooked = ledger.now
        const due = { by: ledger.now, limit: FIRINGS_PER_BATCH, except: this.except }
        return (await fireBatch(ledger, due, (ids) => (locked = ids))).more
      })
    } catch (error) {
      if (locked.length === 0) throw error
      await this.isolate(locked, error)
      return true
    }
  }

  /** Fires a batch that failed in halves, until the activity at fault stands alone. */
  private async isolate(ids: string[], error: unknown): Promise<void> {
    const { runtime } = this
    if (isDatabaseAway(error) || error instanceof CommitUnknownError) throw error
    if (ids.length === 1) {
      runtime.log.error(
        { err: error, activityId: ids[0] },
        'An activity could not be fired, and is left out for a minute',
      )
      this.quarantined.set(ids[0]!, runtime.clock.now() + QUARANTINE)
      return
    }
    for (const half of [ids.slice(0, ids.length / 2), ids.slice(ids.length / 2)]) {
      await transact(runtime, {}, async (ledger) => settleDue(ledger, await ledger.lockActivities(half))).catch(
        (failure: unknown) => this.isolate(half, failure),
      )
    }
  }
}

/** The duty that ends pauses and event triggers whose time has come. */
export async function reviewActivities(runtime: Runtime): Promise<number | null> {
  const { db, clock } = runtime
  const due = await db.query<{ id: string }>(
    `select id from activity_state where review_at <= ${fromMillis('$1')} order by review_at limit ${FIRINGS_PER_BATCH}`,
    [clock.now()],
  )
  if (due.length > 0)
    await transact(runtime, {}, async (ledger) =>
      settleDue(ledger, await ledger.lockActivities(due.map(({ id }) => id))),
    )
  const [next] = await db.query<{ at: number | null }>('select min(review_at) as at from activity_state')
  return next!.at
}
