// `deleteWhenDone`. It is decided on the state that a commit writes, so an edit that gave the activity a future wins.
import { binaryArray } from '../../db/bulk/binary-array.js'
import { fromMillis } from '../../db/bulk/table.js'
import { inBoth } from '../../db/run-tables.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { disable, reachedMaximum } from './enable-disable.js'
import { timingOf } from './occurrences.js'

const LOOK_AGAIN = 1000

const MARK_DELETED = {
  name: 'delete-done',
  text: `update activity set deleted_at = ${fromMillis('$2')}, updated_at = ${fromMillis('$2')},
    remembered_at = case when key is not null then ${fromMillis('$2')} end where id = any($1::uuid[])`,
}

const mayBeDone = ({ definition, state }: LockedActivity) =>
  definition.deleteWhenDone &&
  state.disabledReason === 'EXHAUSTED' &&
  state.activeRuns === 0 &&
  state.lastRunId !== null

/** An event that came before `endAt` still fires it afterwards. */
const takesLateEvents = (activity: LockedActivity) =>
  timingOf(activity.definition) === null && !reachedMaximum(activity)

/** Deletes those of the unit of work's activities that are done, and returns whether there were any. */
export async function deleteDone(uow: UnitOfWork): Promise<boolean> {
  let candidates: LockedActivity[] | undefined
  for (const activity of uow.activities.values()) if (mayBeDone(activity)) (candidates ??= []).push(activity)
  if (!candidates) return false
  const done: string[] = []
  for (const activity of await whoseLastRunSucceeded(uow, candidates)) {
    if (takesLateEvents(activity) && (await awaitsEvents(uow, activity))) {
      activity.state.reviewAt = uow.now + LOOK_AGAIN
      continue
    }
    disable(uow, activity, 'DELETED')
    // In place, since a service may have put this row in its answer.
    if (activity.row) activity.row.updatedAt = activity.row.deletedAt = uow.now
    done.push(activity.id)
  }
  if (done.length > 0) uow.tx.defer({ ...MARK_DELETED, values: [binaryArray('uuid', done), uow.now] })
  return done.length > 0
}

/** Reads only for those whose last run is not at hand, as it is in the commit that ends it. */
async function whoseLastRunSucceeded(uow: UnitOfWork, activities: LockedActivity[]): Promise<LockedActivity[]> {
  const lastRunOf = ({ state }: LockedActivity) => uow.runs.get(state.lastRunId!)
  const succeeded = activities.filter((activity) => lastRunOf(activity)?.row.status === 'SUCCEEDED')
  const unknown = activities.filter((activity) => !lastRunOf(activity))
  if (unknown.length === 0) return succeeded
  const text = inBoth(
    uow.configCache,
    ({ from }) => `select activity_id as id from ${from} r
      where activity_id = any($1::uuid[]) and id = any($2::uuid[]) and status = 'SUCCEEDED'`,
  )
  const values = [unknown.map(({ id }) => id), unknown.map(({ state }) => state.lastRunId)]
  const rows = await uow.tx.query<{ id: string }>(`select id from ${text} last_runs`, values)
  return [...succeeded, ...rows.map(({ id }) => uow.activities.get(id)!)]
}

async function awaitsEvents({ tx }: UnitOfWork, { id, definition }: LockedActivity): Promise<boolean> {
  const waiting = await tx.query(
    `select where exists (select from trigger_event where not matched and received_at <= ${fromMillis('$2')})
       or exists (select from trigger_match where activity_id = $1)`,
    [id, definition.endAt ?? null],
  )
  return waiting.length > 0
}
