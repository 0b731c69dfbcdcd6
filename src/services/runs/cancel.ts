import type { Caller } from '../../access/caller.js'
import type { Run } from '../../db/entities/run.js'
import { cancel } from '../../engine/index.js'
import { conflict, notFound } from '../../model/refusal.js'
import { openActivities } from '../activities/open.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'

export function cancelRun(
  app: App,
  caller: Caller,
  { id }: { id: string },
): Promise<{ run: Run; deduplicated: boolean }> {
  return mutate(app, caller, { operation: 'cancelRun' }, async (uow, audit) => {
    const found = await uow.tx.query<Pick<Run, 'id' | 'activityId'>>(
      'select id, activity_id as "activityId" from run where id = $1',
      [readId(id, ['id'])],
    )
    const [activity] = await openActivities(
      uow,
      caller,
      found.map(({ activityId }) => activityId),
      ['id'],
    )
    const [run] = activity ? await uow.lockRuns(found) : []
    if (!run) throw notFound(['id'], `run ${id}`)
    const { row } = run
    const deduplicated = row.status === 'CANCELLING' || row.status === 'CANCELLED'
    if (!run.isActive && !deduplicated)
      throw conflict(['id'], `The run has already ended, as ${row.status}. There is nothing to cancel.`)
    cancel(uow, run, { message: `It was cancelled by ${caller.username}.` })
    audit.activityId = row.activityId
    audit.changes = { runId: row.id }
    return { run: row, deduplicated }
  })
}
