import { fromMillis } from '../../db/bulk/table.js'
import type { Runtime } from '../runtime.js'
import { idsOf } from '../unit-of-work/batches.js'
import { withoutRuns } from './oldest-runs.js'

/** Removes activities that were deleted before `before`, once nothing points to them. Returns how many. */
export async function removeDeleted(runtime: Runtime, before: number, limit: number): Promise<number> {
  const { db } = runtime
  const old = await db.query<{ id: string }>(
    `select id from activity a where deleted_at < ${fromMillis('$1')}
       and not exists (select from confirmation where activity_id = a.id) order by deleted_at limit $2`,
    [before, limit],
  )
  if (old.length === 0) return 0
  const [result] = await db.query<{ count: number }>(
    `with gone as (
       delete from activity where id = any(array(select id from activity where id = any($1::uuid[]) for update skip locked))
       returning id
     ),
     states as (delete from activity_state where id = any(array(select id from gone))),
     revisions as (delete from revision where activity_id = any(array(select id from gone))),
     enablings as (delete from enabling where activity_id = any(array(select id from gone))),
     grants as (delete from agent_grant where activity_id = any(array(select id from gone)))
     select count(*) from gone`,
    [await withoutRuns(runtime, 'activity_id', idsOf(old))],
  )
  return result!.count
}
