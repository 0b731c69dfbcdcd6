import { fromMillis } from '../../db/bulk/table.js'
import { Revision } from '../../db/entities/activity.js'
import type { Runtime } from '../runtime.js'
import { oldestRevisions } from './oldest-runs.js'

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
