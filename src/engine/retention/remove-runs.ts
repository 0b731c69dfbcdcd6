import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'

const KEPT_RUNS = 10
const CHUNKS_PER_BATCH = 5000

/** Those of the runs that ended before `before`, with all below them, but for the latest ten of each activity in use. */
export async function expiredRuns(sql: Sql, ids: string[], before: number): Promise<string[]> {
  const [found] = await sql.query<{ ids: string[] }>(
    `with recursive tree as (
       select id from run r
       where id = any($1::uuid[]) and finished_at < ${fromMillis('$2')} and (covers_until is null or covers_until < ${fromMillis('$2')})
         and (exists (select from run where activity_id = r.activity_id and parent_id is null and id > r.id offset ${KEPT_RUNS - 1})
           or (select deleted_at from activity where id = r.activity_id) < ${fromMillis('$2')})
         and (child_count is null or not exists (select from run where activity_id = r.activity_id and finished_at is null and root_id = r.id))
       union all select run.id from tree join run on run.parent_id = tree.id
     ) select array(select id::text from tree) as ids`,
    [ids, before],
  )
  return found!.ids
}

/** Says that what happened before `before` may be gone. */
export async function raiseHistoryStart(sql: Sql, before: number): Promise<void> {
  await sql.query(`update log_head set history_from = greatest(history_from, ${fromMillis('$1')})`, [before])
}

/** Removes about `bytes` of the runs' logs. Returns whether there may be more. */
export async function removeLogs(sql: Sql, ids: string[], bytes: number): Promise<boolean> {
  const gone = await sql.query(
    `delete from log_chunk where ctid = any(array(
       select place from (
         select place, sum(bytes) over (rows unbounded preceding) - bytes as before from (
           select ctid as place, pg_column_size(lines) as bytes from log_chunk where run_id = any($1::uuid[]) limit ${CHUNKS_PER_BATCH}
         ) first
       ) sized where before < $2
     )) returning 1`,
    [ids, bytes],
  )
  return gone.length > 0
}

export async function removeRuns(sql: Sql, ids: string[]): Promise<void> {
  await sql.query(
    `with attempts as (delete from past_attempt where run_id = any($1::uuid[]))
     delete from run where id = any(array(select id from run where id = any($1::uuid[]) order by id for update))`,
    [ids],
  )
}
