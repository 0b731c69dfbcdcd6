import { raw } from '@mikro-orm/core'
import { Activity, ActivityState, AgentGrant, Enabling, Revision } from '../../db/entities/activity.js'
import { SKIP_LOCKED } from '../../db/orm/skip-locked.js'
import type { Runtime } from '../runtime.js'
import { idsOf } from '../unit-of-work/batches.js'
import { withoutRuns } from './oldest-runs.js'

/** Removes activities that were deleted before `before`, once nothing points to them. Returns how many. */
export async function removeDeleted(runtime: Runtime, before: number, limit: number): Promise<number> {
  const { db } = runtime
  const isUnnamedIn = (table: string) =>
    raw((activity) => `not exists (select from ${table} where activity_id = ${activity}.id)`)
  const old = await db.em.find(
    Activity,
    {
      deletedAt: { $lt: before },
      $or: [{ rememberedAt: null }, { rememberedAt: { $lt: before } }],
      [isUnnamedIn('confirmation')]: [],
      [isUnnamedIn('alert')]: [],
    },
    { fields: ['id'], orderBy: { deletedAt: 'asc' }, limit },
  )
  const unused = await withoutRuns(runtime, 'activity_id', idsOf(old))
  if (unused.length === 0) return 0
  return db.transaction(async ({ em }) => {
    const ids = idsOf(await em.find(Activity, { id: unused }, { ...SKIP_LOCKED, fields: ['id'] }))
    await em.nativeDelete(Activity, { id: ids })
    await em.nativeDelete(ActivityState, { id: ids })
    for (const part of [Revision, Enabling, AgentGrant])
      await em.nativeDelete<{ activityId: string }>(part, { activityId: ids })
    return ids.length
  })
}
