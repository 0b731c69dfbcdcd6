// Runs that wait for an earlier one of their activity to end.
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { enqueue } from './enqueue.js'

const WAITING = "finished_at is null and status = 'QUEUED' and reason = 'OVERLAP'"
const OLDEST_OF_EACH = `id = any(array(
  select (select id from active_run where activity_id = owner and ${WAITING} order by id limit 1) from unnest($1::uuid[]) owner
))`

const allowsAll = ({ definition }: LockedActivity) => definition.overlapPolicy === 'ALLOW'

/** Starts each one's oldest waiting run once no other is active, and all of them if the policy has become ALLOW. */
export async function giveTurns(uow: UnitOfWork, activities: LockedActivity[]): Promise<void> {
  const free = activities.filter(
    (activity) =>
      activity.state.waitingRuns > 0 &&
      (allowsAll(activity) || activity.state.activeRuns <= activity.state.waitingRuns),
  )
  if (free.length === 0) return
  const oldest = await uow.lockRunsWhere(OLDEST_OF_EACH, [free.map(({ id }) => id)])
  const oldestOf = new Map(oldest.map((run) => [run.row.activityId, run]))
  for (const activity of free) {
    const first = oldestOf.get(activity.id)
    const stored = first ? await lockFrom(uow, activity, first) : []
    const waiting = [...new Set([...stored, ...activity.active])].filter((run) => run.waitsForTurn)
    for (const run of allowsAll(activity) ? waiting : waiting.slice(0, 1)) {
      activity.state.waitingRuns -= 1
      run.row.reason = null
      enqueue(uow, run)
    }
  }
}

/** The database still shows as waiting those that this transaction has started or ended, so the first may not be enough. */
async function lockFrom(uow: UnitOfWork, activity: LockedActivity, first: OpenRun): Promise<OpenRun[]> {
  const stored = [first]
  for (let limit = 10; allowsAll(activity) || !stored.some((run) => run.waitsForTurn); limit *= 10) {
    const more = await uow.lockRunsWhere(
      `activity_id = $1 and id > $2 and ${WAITING}`,
      [activity.id, stored.at(-1)!.row.id],
      limit,
    )
    stored.push(...more)
    if (more.length < limit) break
  }
  return stored
}
