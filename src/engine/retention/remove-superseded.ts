import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'

/**
 * Removes the revisions and enablings that were superseded before `before`. Revisions stay from that of the oldest run
 * on, with no hole, or `explain` would answer by one that was no longer in force. Returns whether there were any.
 */
export async function removeSuperseded(sql: Sql, activityIds: string[], before: number): Promise<boolean> {
  const [result] = await sql.query<{ any: boolean }>(
    `with revisions as (
       delete from revision old using revision next
       where old.activity_id = any($1::uuid[]) and next.activity_id = old.activity_id and next.revision = old.revision + 1
         and next.created_at < ${fromMillis('$2')}
         and old.revision < all(select revision from run where activity_id = old.activity_id and parent_id is null order by id limit 1)
       returning 1
     ),
     enablings as (
       delete from enabling old where activity_id = any($1::uuid[]) and exists (
         select from enabling where activity_id = old.activity_id and at > old.at and at < ${fromMillis('$2')}
       ) returning 1
     )
     select exists (select from revisions) or exists (select from enablings) as any`,
    [activityIds, before],
  )
  return result!.any
}
