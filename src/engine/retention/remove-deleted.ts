import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'

/** Removes activities that were deleted before `before`, once nothing points to them. Returns how many. */
export async function removeDeleted(sql: Sql, before: number, limit: number): Promise<number> {
  const [result] = await sql.query<{ count: number }>(
    `with gone as (
       delete from activity where id = any(array(
         select id from activity a where deleted_at < ${fromMillis('$1')}
           and not exists (select from run where activity_id = a.id and parent_id is null)
           and not exists (select from confirmation where activity_id = a.id)
         order by deleted_at limit $2 for update skip locked
       )) returning id
     ),
     states as (delete from activity_state where id = any(array(select id from gone))),
     revisions as (delete from revision where activity_id = any(array(select id from gone))),
     enablings as (delete from enabling where activity_id = any(array(select id from gone))),
     grants as (delete from agent_grant where activity_id = any(array(select id from gone)))
     select count(*) from gone`,
    [before, limit],
  )
  return result!.count
}
