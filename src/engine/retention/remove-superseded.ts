import { fromMillis } from '../../db/bulk/table.js'
import { Revision } from '../../db/entities/activity.js'
import type { Sql } from '../../db/sql.js'
import type { Runtime } from '../runtime.js'
import { BATCH } from './batch.js'
import { oldestRevisions } from './oldest-runs.js'

const WALK = 20 * BATCH

const NEXT_CHANGED = `with walked as materialized (
    select id, revision from activity_state where id > $1 and id < $2 order by id limit ${WALK}
  ), last as (select id from walked order by id desc limit 1)
  select (select id from last) as last, (select count(*) from walked) = ${WALK} as more, array(
    select id::text from (
      select id from walked where revision > 1
      union select activity_id from enabling where activity_id > $1 and activity_id <= (select id from last)
      order by 1 limit ${BATCH}
    ) changed order by changed.id
  ) as ids`

/** Of the next activities between two ids, those that have been edited or disabled. `next` is null once there are no more. */
export async function changedActivities(
  sql: Sql,
  afterId: string,
  beforeId: string,
): Promise<{ ids: string[]; next: string | null }> {
  const [found] = await sql.query<{ last: string; more: boolean; ids: string[] }>(NEXT_CHANGED, [afterId, beforeId])
  const { last, more, ids } = found!
  return { ids, next: ids[BATCH - 1] ?? (more ? last : null) }
}

/**
 * Removes the revisions and enablings that were superseded before `before`. Revisions stay from that of the oldest run
 * on, with no hole, or `explain` would answer by one that was no longer in force. Returns whether there were any.
 */
export async function removeSuperseded(runtime: Runtime, activityIds: string[], before: number): Promise<boolean> {
  const { db } = runtime
  const revised = await db.em
    .createQueryBuilder(Revision)
    .select('activityId')
    .where({ activityId: activityIds })
    .groupBy('activityId')
    .having('count(*) > 1')
    .execute()
  const edited = revised.map(({ activityId }) => activityId)
  const [result] = await db.query<{ any: boolean }>(
    `with revisions as (
       delete from revision old using unnest($3::uuid[], $4::int[]) kept(activity_id, revision), revision next
       where old.activity_id = kept.activity_id and (old.revision < kept.revision or kept.revision is null)
         and next.activity_id = old.activity_id and next.revision = old.revision + 1 and next.created_at < ${fromMillis('$2')}
       returning 1
     ),
     enablings as (
       delete from enabling old where activity_id = any($1::uuid[]) and exists (
         select from enabling where activity_id = old.activity_id and at > old.at and at < ${fromMillis('$2')}
       ) returning 1
     )
     select exists (select from revisions) or exists (select from enablings) as any`,
    [activityIds, before, edited, await oldestRevisions(runtime, 'activity_id', edited)],
  )
  return result!.any
}
