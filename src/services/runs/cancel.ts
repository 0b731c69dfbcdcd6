import type { Caller } from '../../access/caller.js'
import { cancel } from '../../engine/index.js'
import { conflict, notFound } from '../../model/refusal.js'
import { openActivities } from '../activities/open.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { summariesWhere } from './read.js'
import type { RunSummary } from './summary.js'

export function cancelRun(
  app: App,
  caller: Caller,
  { id }: { id: string },
): Promise<{ run: RunSummary; deduplicated: boolean }> {
  return mutate(app, caller, { operation: 'cancelRun' }, async (uow, audit) => {
    const read = () => uow.tx.query<RunSummary>(summariesWhere(uow, 'id = $1'), [readId(id, ['id'])])
    const found = await read()
    const [activity] = await openActivities(
      uow,
      caller,
      found.map(({ activityId }) => activityId),
      ['id'],
    )
    if (!activity) throw notFound(['id'], `run ${id}`)
    const [run] = await uow.lockRuns(found)
    // It may have ended while this waited for the lock.
    const row = run?.row ?? (await read())[0] ?? found[0]!
    const deduplicated = row.status === 'CANCELLING' || row.status === 'CANCELLED'
    if (row.finishedAt !== null && !deduplicated)
      throw conflict(['id'], `The run has already ended, as ${row.status}. There is nothing to cancel.`)
    if (run) cancel(uow, run, { message: `It was cancelled by ${caller.username}.` })
    audit.activityId = row.activityId
    audit.changes = { runId: row.id }
    return { run: row, deduplicated }
  })
}
