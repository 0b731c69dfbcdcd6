// The service that works stored times out again: at a start, for new zone data, and whenever the clock has been set back.
// Each row says for itself whether it needs that, so several servers can share the work, and any can be killed in it.
import { fromMillis } from '../../db/bulk/table.js'
import { SKEW } from '../../db/clock/clock.js'
import { ActivityState } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import { ActiveRun } from '../../db/entities/run.js'
import { lowestIdAt } from '../../db/ids.js'
import { SECOND } from '../../time/civil.js'
import { ZONE_DATA_VERSION } from '../../time/zone-data.js'
import { review } from '../activity/enable-disable.js'
import { followZoneData } from '../activity/zone-change.js'
import type { Step } from '../loop.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import { isAhead, rewindActivities } from './rewind-activity.js'
import { rewindRuns } from './rewind-run.js'

const BATCH = 500
/** A pass is made once more after this long, for what other servers wrote before they too read the clock. */
const SECOND_PASS = 15 * SECOND
const START = lowestIdAt(0)

/** Does the batch after `afterId`, and returns its last id. */
async function realignActivities(batches: Batches, afterId: string): Promise<string | undefined> {
  return batches.transact(async (uow, { limit, except, pick }) => {
    const ahead = { $gt: uow.now + SKEW }
    const found = await uow.tx.em.find(
      ActivityState,
      {
        id: { $gt: afterId, $nin: except },
        $or: [
          { zoneData: null },
          { zoneData: { $ne: ZONE_DATA_VERSION } },
          { aimedAt: ahead },
          { lastOccurrenceAt: ahead },
        ],
      },
      { fields: ['id'], orderBy: { id: 'asc' }, limit },
    )
    pick(idsOf(found))
    const activities = await uow.lockActivities(idsOf(found))
    await rewindActivities(
      uow,
      activities.filter((activity) => isAhead(activity, uow.now)),
    )
    for (const activity of activities) {
      followZoneData(uow, activity)
      review(uow, activity)
    }
    return found.at(-1)?.id
  })
}

async function realignRuns(batches: Batches, afterId: string): Promise<string | undefined> {
  return batches.transact(async (uow, { limit, except, pick }) => {
    const later = fromMillis('$3')
    const found = await uow.tx.query<Pick<ActiveRun, 'id' | 'activityId'>>(
      `with active as materialized (select id, activity_id, status from active_run where finished_at is null and
         greatest(fired_at, started_at, attempt_started_at, ready_at, lease_expires_at - $4::float8 * interval '1 ms') > ${later})
       select ${selectList(ActiveRun, 'id', 'activityId')} from active where id > $1 and id <> all($2::uuid[])
         and (status <> 'RETRYING' or id in (
           select run_id from past_attempt
           where run_id = any(array(select id from active where status = 'RETRYING')) and finished_at > ${later}
         ))
       order by id limit $5`,
      [afterId, except, uow.now + SKEW, uow.runtime.settings.lease, limit],
    )
    pick(idsOf(found))
    await rewindRuns(uow, await uow.lockRuns(found))
    return found.at(-1)?.id
  })
}

export function realign(runtime: Runtime): Step {
  const { clock } = runtime
  const activities = new Batches(runtime, BATCH, "An activity's next time could not be worked out again")
  const runs = new Batches(runtime, BATCH, "A run's times could not be corrected")
  let afterActivity: string | undefined = START
  let afterRun: string | undefined = START
  let secondPassAt: number | null = null
  return async () => {
    if (afterRun) afterRun = await realignRuns(runs, afterRun)
    if (afterActivity) afterActivity = await realignActivities(activities, afterActivity)
    const now = clock.now()
    if (afterRun ?? afterActivity) return now
    afterRun = afterActivity = START
    const wasSecond = secondPassAt !== null && now >= secondPassAt && now < secondPassAt + SECOND_PASS
    const hasLeftOut = activities.except.length + runs.except.length > 0
    return (secondPassAt = wasSecond && !hasLeftOut ? null : now + SECOND_PASS)
  }
}
