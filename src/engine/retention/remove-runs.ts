import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'
import type { Run } from '../../db/entities/run.js'

const KEPT_RUNS = 10
const CHUNKS_PER_BATCH = 5000

/**
 * The ids of those top-level runs that ended before `before`, and of all below them, but for the latest ten of each
 * activity in use, and those that a retry may still take steps from. Each statement keeps to the history or to the other tables, which Citus cannot correlate.
 */
export async function expiredRuns(sql: Sql, runs: Pick<Run, 'id' | 'activityId'>[], before: number): Promise<string[]> {
  const activityIds = [...new Set(runs.map(({ activityId }) => activityId))]
  const [local] = await sql.query<{ deleted: string[]; busy: string[] }>(
    `select array(select id::text from activity where id = any($1::uuid[]) and deleted_at < ${fromMillis('$2')}) as deleted,
       array(select root_id::text from active_run where activity_id = any($1::uuid[]) and root_id = any($3::uuid[])
         union select retry_of::text from active_run where retry_of = any($3::uuid[])) as busy`,
    [activityIds, before, runs.map(({ id }) => id)],
  )
  let level = await sql.query<{ id: string; childCount: number | null }>(
    `select id, child_count as "childCount" from run_history r
     where id = any($1::uuid[]) and greatest(finished_at, covers_until) < ${fromMillis('$2')}
       and not exists (select from run_history n where n.retry_of = r.id and n.activity_id = r.activity_id
         and n.started_at is null and n.finished_at >= ${fromMillis('$2')})
       and (activity_id = any($3::uuid[])
         or exists (select from run_history where activity_id = r.activity_id and parent_id is null and id > r.id offset ${KEPT_RUNS - 1}))`,
    [runs.map(({ id }) => id).filter((id) => !local!.busy.includes(id)), before, local!.deleted],
  )
  let ids: string[] = []
  while (level.length > 0) {
    ids = ids.concat(level.map(({ id }) => id))
    const parents = level.filter(({ childCount }) => childCount !== null).map(({ id }) => id)
    const text = 'select id, child_count as "childCount" from run_history where parent_id = any($1::uuid[])'
    level = parents.length === 0 ? [] : await sql.query(text, [parents])
  }
  return ids
}

/** Says that what happened before `before` may be gone. */
export async function raiseHistoryStart(sql: Sql, before: number): Promise<void> {
  await sql.query(`update log_head set history_from = greatest(history_from, ${fromMillis('$1')})`, [before])
}

/** Removes the runs, and first their logs, about `bytes` at a time. */
export async function removeRuns(sql: Sql, ids: string[], bytes: number): Promise<void> {
  for (;;) {
    const chunks = await sql.query<{ runId: string; endOffset: number; bytes: number }>(
      `select run_id as "runId", end_offset as "endOffset", pg_column_size(lines) as bytes from run_log
       where run_id = any($1::uuid[]) order by run_id, end_offset limit ${CHUNKS_PER_BATCH}`,
      [ids],
    )
    let sum = 0
    const last = chunks.find((chunk) => (sum += chunk.bytes) >= bytes) ?? chunks.at(-1)
    if (!last) break
    await sql.query('delete from run_log where run_id = any($1::uuid[]) and (run_id, end_offset) <= ($2, $3)', [
      ids,
      last.runId,
      last.endOffset,
    ])
  }
  await sql.query('delete from past_attempt where run_id = any($1::uuid[])', [ids])
  await sql.query('delete from run_history where id = any($1::uuid[])', [ids])
}
