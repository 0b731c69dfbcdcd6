// The duty that removes old history, in small batches that lock no activity.
import { DAY } from '../access/envelopes.js'
import type { Sql } from '../db/database.js'
import { lowestIdAt } from '../db/ids.js'
import { fromMillis } from '../db/table.js'
import type { Runtime } from './runtime.js'
import { removeCredentials } from './sql/remove-credentials.js'
import { removeDeleted } from './sql/remove-deleted.js'
import { removeSuperseded } from './sql/remove-superseded.js'

const BATCH = 1000
const KEPT_RUNS = 10
const PASS_GAP = 60_000
/** The runs that a pass had to keep are looked at again only this often, since there may be millions. */
const FULL_PASS_GAP = 6 * 3_600_000
/** No index serves the search for what is over among tokens, agents and credits. */
const ACCOUNTS_GAP = 3_600_000

export class Retention {
  /** The oldest id that the walk over runs has yet to look at. */
  private from = lowestIdAt(0)
  private fullPassAt = 0
  /** The same two for the walk over activities. */
  private fromActivity = lowestIdAt(0)
  private activityPassAt = 0
  private accountsPassAt = 0
  private nextPassAt = 0

  constructor(private readonly runtime: Runtime) {}

  async step(): Promise<number> {
    const { db, clock, settings } = this.runtime
    const now = clock.now()
    if (now < this.nextPassAt) return this.nextPassAt
    const counts = [
      await trimLog(db, now - settings.keepEvents),
      await this.trimRuns(now),
      await trimById(db, 'notification', now - settings.keepRuns),
      await trimById(db, 'confirmation', now - Math.max(settings.keepRuns, DAY)),
      await trimById(db, 'audit_entry', now - settings.keepAudit),
      await trimById(db, 'reservation', now - DAY, `and at <= ${fromMillis('$2')}`, 'run_id'),
      await trimById(
        db,
        'trigger_event',
        now - settings.keepRuns,
        'and matched and not exists (select from run where trigger_event_id = t.id and parent_id is null)',
      ),
    ]
    // Activities come last, since their runs and confirmations point to them, and only agents come later.
    if (counts.every((count) => count < BATCH)) counts.push(await this.trimActivities(now))
    if (counts.every((count) => count < BATCH)) counts.push(await this.trimAccounts(now))
    const shortest = Math.min(settings.keepEvents, settings.keepRuns, settings.keepAudit)
    this.nextPassAt = counts.some((count) => count >= BATCH)
      ? now
      : now + Math.min(PASS_GAP, Math.max(1000, shortest / 10))
    return this.nextPassAt
  }

  private async trimRuns(now: number): Promise<number> {
    const { db, settings } = this.runtime
    const before = now - settings.keepRuns
    const seen = await db.query<{ id: string; activityId: string }>(
      `select id, activity_id as "activityId" from run where id > $1 and id < $2 and parent_id is null order by id limit ${BATCH}`,
      [this.from, lowestIdAt(before)],
    )
    if (seen.length > 0) {
      await removeRuns(db, seen, before)
      this.from = seen.at(-1)!.id
    }
    if (seen.length < BATCH && now >= this.fullPassAt) {
      const again = this.fullPassAt > 0
      this.fullPassAt = now + Math.min(FULL_PASS_GAP, settings.keepRuns)
      if (again) this.from = lowestIdAt(0)
      if (again) return BATCH
    }
    return seen.length
  }

  private async trimActivities(now: number): Promise<number> {
    const { db, settings } = this.runtime
    // Events name activities and revisions too.
    const before = now - Math.max(settings.keepRuns, settings.keepEvents)
    const removed = await removeDeleted(db, before, BATCH)
    if (now < this.activityPassAt) return removed
    const seen = await db.query<{ id: string }>(
      `select id from activity_state where id > $1 and id < $2 order by id limit ${BATCH}`,
      [this.fromActivity, lowestIdAt(before)],
    )
    const ids = seen.map(({ id }) => id)
    if (ids.length > 0) await removeSuperseded(db, ids, before)
    this.fromActivity = ids[BATCH - 1] ?? lowestIdAt(0)
    if (ids.length < BATCH) this.activityPassAt = now + Math.min(FULL_PASS_GAP, settings.keepRuns)
    return Math.max(removed, ids.length)
  }

  private async trimAccounts(now: number): Promise<number> {
    const { db, rules, settings } = this.runtime
    if (now < this.accountsPassAt) return 0
    // However short the audit log is, a credit that is retried on the same day must not count twice.
    const credits = await db.query(
      `delete from wallet_credit where (username, idempotency_key) in (
         select username, idempotency_key from wallet_credit where at < ${fromMillis('$1')} limit ${BATCH} for update skip locked
       ) returning 1`,
      [now - Math.max(settings.keepAudit, DAY)],
    )
    const count = Math.max(credits.length, await removeCredentials(db, now - settings.keepEvents, BATCH))
    if (count >= BATCH) return count
    await rules.forgetRemoved(db)
    this.accountsPassAt = now + ACCOUNTS_GAP
    return count
  }
}

async function trimById(sql: Sql, table: string, before: number, condition = '', key = 'id'): Promise<number> {
  const values = condition.includes('$2') ? [lowestIdAt(before), before] : [lowestIdAt(before)]
  const [result] = await sql.query<{ count: number }>(
    `with gone as (
       delete from ${table} where ${key} = any(array(
         select ${key} from ${table} t where ${key} < $1 ${condition} order by ${key} limit ${BATCH} for update skip locked
       )) returning 1
     ) select count(*) from gone`,
    values,
  )
  return result!.count
}

/** Removes the log's oldest entries, and moves `trimmed_through` in the same statement, so that no reader meets a silent gap. */
async function trimLog(sql: Sql, before: number): Promise<number> {
  const [result] = await sql.query<{ count: number }>(
    `with oldest as (select position, at, sum(size) over (order by position) - size as before from log_entry order by position limit ${BATCH}),
     kept as (select min(position) as position from oldest where at >= ${fromMillis('$1')} or before > 100 * ${BATCH}),
     gone as (
       delete from log_entry where position = any(array(
         select position from oldest where position < coalesce((select position from kept), position + 1)
       )) returning position, batch_id, size
     ),
     batches as (delete from log_batch where id = any(array(select batch_id from gone))),
     head as (
       update log_head set trimmed_through = greatest(trimmed_through, (select max(position) from gone))
       where exists (select from gone)
     )
     select greatest(count(*), coalesce(sum(size), 0) / 100) as count from gone`,
    [before],
  )
  return result!.count
}

/** Removes those of the runs that have ended, with all below them, but for the latest ten of each activity in use. */
async function removeRuns(sql: Sql, runs: { id: string }[], before: number): Promise<void> {
  await sql.query(
    `with recursive top as (
       select id, greatest(scheduled_at, covers_until) as covered from run r
       where id = any($1::uuid[]) and finished_at < ${fromMillis('$2')}
         and (exists (select from run where activity_id = r.activity_id and parent_id is null and id > r.id offset ${KEPT_RUNS - 1})
           or (select deleted_at from activity where id = r.activity_id) < ${fromMillis('$2')})
         and (child_count is null or not exists (select from run where activity_id = r.activity_id and finished_at is null and root_id = r.id))
       for update skip locked
     ),
     tree as (select id from top union all select run.id from tree join run on run.parent_id = tree.id),
     ids as (select array(select id from tree) as ids),
     attempts as (delete from past_attempt where run_id = any((select ids from ids)::uuid[])),
     logs as (delete from log_chunk where run_id = any((select ids from ids)::uuid[])),
     gone as (delete from run where id = any((select ids from ids)::uuid[]) returning 1)
     update log_head set history_from = greatest(history_from, ${fromMillis('$2')}) where (select count(*) from gone) > 0`,
    [runs.map(({ id }) => id), before],
  )
}
