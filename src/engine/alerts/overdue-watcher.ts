// The service that opens OVERDUE alerts.
import { fromMillis } from '../../db/bulk/table.js'
import { SKEW } from '../../db/clock/clock.js'
import { ActivityState } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import { ActiveRun } from '../../db/entities/run.js'
import { lowestIdAt } from '../../db/ids.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import { ASKED_FOR } from '../../model/lineage.js'
import type { Step } from '../loop.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { deadlineFor, openOverdue, type Owing, setOwed } from './succeed-within.js'

const BATCH = 500
const SOONEST = { fields: ['overdueAt'], orderBy: { overdueAt: 'asc' } } as const
const OWING = selectList(ActiveRun, 'id', 'scheduledAt', 'status', 'reason', 'message')
const WAS_MEANT_TO_RUN = `parent_id is null and cause not in ('${ASKED_FOR.join("', '")}')
  and not (status = 'SKIPPED' and reason in ('CALENDAR', 'MARKED'))`

/** For each activity the record of the earliest occurrence that is owed a success, unless retention has removed it. */
async function earliestOwing({ tx, configCache }: UnitOfWork, activities: LockedActivity[]) {
  const spans = activities.map(({ state }) => state.owed!)
  const owners = {
    id: ['uuid', idsOf(activities)],
    lowest: ['uuid', spans.map(([first]) => lowestIdAt(first - SKEW))],
    first: ['float8', spans.map(([first]) => first)],
    last: ['float8', spans.map(([, last]) => last)],
  } as const
  const rows = await select<Owing & { place: number }>(tx, (bind) =>
    inBoth(configCache, (table) =>
      forEachOwner(
        table,
        bind,
        owners,
        ({ id, lowest, first, last }) =>
          `select ${OWING} from ${table.from} r where activity_id = ${id} and id >= ${lowest} and ${WAS_MEANT_TO_RUN}
             and scheduled_at between ${fromMillis(first)} and ${fromMillis(last)} order by id limit 1`,
      ),
    ),
  )
  const earliest = activities.map((): Owing | undefined => undefined)
  for (const row of rows)
    if (row.scheduledAt < (earliest[row.place]?.scheduledAt ?? Infinity)) earliest[row.place] = row
  return earliest
}

async function judge(uow: UnitOfWork, locked: LockedActivity[]): Promise<void> {
  const activities = locked.filter(({ state }) => (state.overdueAt ?? Infinity) <= uow.now)
  if (activities.length === 0) return
  const records = await earliestOwing(uow, activities)
  for (const [place, activity] of activities.entries()) {
    const [, last] = activity.state.owed!
    const first = records[place]?.scheduledAt ?? last
    setOwed(activity, first, last)
    activity.state.overdueAt = deadlineFor(uow, activity, first)
    if (activity.state.overdueAt <= uow.now) openOverdue(uow, activity, records[place] ?? first)
  }
}

export function watchOverdue(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, 'An activity could not be checked for what is overdue')
  return async () => {
    const [next] = await runtime.db.em.find(
      ActivityState,
      { overdueAt: { $ne: null }, id: { $nin: batches.except } },
      { ...SOONEST, limit: 1 },
    )
    if (!next || next.overdueAt! > runtime.clock.now()) return next?.overdueAt ?? null
    return batches.transact(async (uow, { limit, except, pick }) => {
      const isDue = { overdueAt: { $lte: uow.now }, id: { $nin: except } }
      const ids = idsOf(await uow.tx.em.find(ActivityState, isDue, { ...SOONEST, limit }))
      pick(ids)
      await judge(uow, await uow.lockActivities(ids))
      return uow.now
    })
  }
}
