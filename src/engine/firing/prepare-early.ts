// A scheduler knows its future: this background service does the work of a firing ahead of its instant, and leaves only the commit.
import { fromMillis } from '../../db/bulk/table.js'
import type { Runtime } from '../runtime.js'
import { BATCH_BYTES } from '../unit-of-work/documents.js'
import { flush } from '../unit-of-work/flush.js'
import { isVersionConflict, transact } from '../unit-of-work/transact.js'
import { fireBatch, type Firer } from './fire.js'
import type { DueKey } from './lock-due.js'

/** The time that one transaction needs, and that each firing adds, with room to spare. */
const BASE_LEAD = 20
const LEAD_PER_FIRING = 0.1
/** Fewer than this are prepared only when nothing else is due just before: a steady stream batches better on time. */
const FEW = 100
const CHUNK = 1000
const MOST_COUNTED = 12_000
const MOST_TRANSACTIONS = 4
const LOOK_AGAIN = 200

interface Group {
  at: number
  count: number
}

export class EarlyFirer {
  private readonly preparing = new Map<number, Promise<void>>()
  private transactions = 0

  constructor(
    private readonly runtime: Runtime,
    private readonly firer: Firer,
    /** Called after an instant's commits, for what was left to be decided on time. */
    private readonly onDone: () => void,
  ) {}

  /** Resolves when the instants that have come are committed. Until then, firing on time would only trip over their locks. */
  async committedBy(now: number): Promise<void> {
    for (const [at, done] of this.preparing) if (at <= now) await done
  }

  async step(): Promise<number | null> {
    const { db, clock, settings } = this.runtime
    if (settings.lead === 0 || db.kind === 'embedded') return null
    const from = clock.now()
    const groups = await db.query<Group>(
      `select at, count(*) from (
         (select next_run_at as at from activity_state
          where next_run_at > ${fromMillis('$1')} and next_run_at <= ${fromMillis('$2')} order by 1 limit ${MOST_COUNTED})
         union all (select min(next_run_at) from activity_state where next_run_at > ${fromMillis('$2')})
       ) due where at is not null group by at order by at`,
      [from, from + settings.lead],
    )
    const now = clock.now()
    let next = Infinity
    for (const [index, { at, count }] of groups.entries()) {
      if (this.preparing.has(at) || at <= now + 2) continue
      const startAt = at - Math.min(settings.lead, BASE_LEAD + count * LEAD_PER_FIRING)
      const crowded = count < FEW && at - (groups[index - 1]?.at ?? -Infinity) < BASE_LEAD
      if (at > from + settings.lead)
        next = Math.min(next, Math.max(at - settings.lead, groups.length > 1 ? now + LOOK_AGAIN : 0))
      else if (crowded) next = Math.min(next, now + LOOK_AGAIN)
      else if (startAt > now) next = Math.min(next, startAt)
      else if (this.transactions < MOST_TRANSACTIONS - (count < FEW ? 2 : 0) && !this.isStream(groups, index))
        this.prepare(at, count)
      else next = Math.min(next, now + LOOK_AGAIN)
    }
    return next === Infinity ? null : next
  }

  private isStream(groups: Group[], index: number): boolean {
    return groups[index]!.count < FEW && (groups[index + 2]?.at ?? Infinity) - groups[index]!.at < BASE_LEAD
  }

  private prepare(at: number, count: number): void {
    // Two transactions keep both this process and the database busy.
    const commits = Array.from({ length: count > CHUNK ? 2 : 1 }, () => this.prepareInOne(at, count))
    const done = Promise.all(commits).then(() => {
      this.preparing.delete(at)
      this.onDone()
    })
    this.preparing.set(at, done)
  }

  private async prepareInOne(at: number, count: number): Promise<void> {
    const { clock, log } = this.runtime
    this.transactions += 1
    try {
      await transact(this.runtime, { commitAt: at }, async (uow) => {
        // A bound that has room for a user's first chunk may have none for the next, and this is not tried again.
        uow.quotas.isExact = count > CHUNK
        for (let after: DueKey | undefined, took = 0, held = 0; clock.now() + took < at;) {
          const started = clock.now()
          const { more, last, bytes } = await fireBatch(uow, {
            by: at,
            limit: CHUNK,
            early: true,
            after,
            except: this.firer.batches.except,
          })
          await flush(uow)
          held += bytes
          // The server could not hold more runs, and would read their definitions a second time.
          if (!more || !last || uow.isFull || held + bytes > BATCH_BYTES) break
          after = last
          took = clock.now() - started
        }
      })
    } catch (error) {
      if (!isVersionConflict(error))
        log.warn({ err: error }, 'A firing could not be prepared early, and is decided on time')
    }
    this.transactions -= 1
  }
}
