// The duty that removes old history, in small batches that lock no activity.
import { DAY } from '../access/envelopes.js'
import type { Sql } from '../db/database.js'
import { lowestIdAt } from '../db/ids.js'
import { fromMillis } from '../db/table.js'
import type { Runtime } from './runtime.js'

const BATCH = 1000
const KEPT_RUNS = 10
const PASS_GAP = 60_000
/** The runs that a pass had to keep are looked at again only this often, since there may be millions. */
const FULL_PASS_GAP = 6 * 3_600_000

export class Retention {
  /** The oldest id that the walk over runs has yet to look at. */
  private from = lowestIdAt(0)
  private fullPassAt = 0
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
      await removeRevisions(
        db,
        [...new Set(seen.map(({ activityId }) => activityId))],
        Math.min(before, now - settings.keepEvents),
      )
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

/** Removes those of the runs that have ended, with all below them, but for each activity's latest ten. */
async function removeRuns(sql: Sql, runs: { id: string }[], before: number): Promise<void> {
  await sql.query(
    `with recursive top as (
       select id, greatest(scheduled_at, covers_until) as covered from run r
       where id = any($1::uuid[]) and finished_at < ${fromMillis('$2')}
         and exists (select from run where activity_id = r.activity_id and parent_id is null and id > r.id offset ${KEPT_RUNS - 1})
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

/** Removes revisions that were replaced before `before` and that no run points to. */
async function removeRevisions(sql: Sql, activityIds: string[], before: number): Promise<void> {
  await sql.query(
    `delete from revision old using revision next
     where old.activity_id = any($1::uuid[]) and next.activity_id = old.activity_id and next.revision = old.revision + 1
       and next.created_at < least(${fromMillis('$2')}, (select history_from from log_head))
       and (select history_from from log_head) is not null
       and old.revision < (select revision from run where activity_id = old.activity_id and parent_id is null order by id limit 1)`,
    [activityIds, before],
  )
}
