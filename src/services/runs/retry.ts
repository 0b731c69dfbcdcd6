import type { Caller } from '../../access/caller.js'
import type { Confirmation } from '../../db/entities/accounts.js'
import type { Run } from '../../db/entities/run.js'
import { inBoth } from '../../db/run-tables.js'
import { prepareAdmission, type UnitOfWork } from '../../engine/index.js'
import { ACTIVE_STATUSES } from '../../model/enums.js'
import { conflict, invalid, notFound } from '../../model/refusal.js'
import { openActivities } from '../activities/open.js'
import type { App } from '../app.js'
import { requestConfirmation } from '../confirmations/request.js'
import { readId } from '../ids.js'
import { mutate } from '../mutate.js'
import { fireRetry, inputRefusal, readDocuments } from './fire-retry.js'
import { summariesWhere } from './read.js'
import { type Earlier, EARLIER_COLUMNS, planRetries } from './retry-plans.js'
import type { RunSummary } from './summary.js'

interface Checked {
  earlier: Earlier
  /** The run that has its place already, or else the way to fire one. */
  outcome: RunSummary | (() => Promise<RunSummary>)
}

/** Locks the run's activity, and refuses what cannot be retried. */
async function check(uow: UnitOfWork, caller: Caller, id: string): Promise<Checked> {
  const { tx, configCache } = uow
  const text = inBoth(
    configCache,
    ({ from }) => `select ${EARLIER_COLUMNS}, parent_id as "parentId" from ${from} r where id = $1`,
  )
  const [earlier] = await tx.query<Earlier & Pick<Run, 'parentId'>>(text, [id])
  const [activity] = await openActivities(uow, caller, earlier ? [earlier.activityId] : [], ['id'])
  if (!earlier || !activity) throw notFound(['id'], `run ${id}`)
  const { parentId, status } = earlier
  if (parentId !== null) throw invalid(['id'], `It is a child of the run ${parentId}. Retry its top-level run.`)
  if (status === 'SUCCEEDED') throw conflict(['id'], 'The run succeeded. Use runNow to fire its activity again.')
  if (ACTIVE_STATUSES.includes(status))
    throw conflict(['id'], `The run is still ${status}. Wait until it has ended, or cancel it.`)

  const plan = (await planRetries(uow, [earlier]))[0]!
  if (plan.kind === 'covered')
    return { earlier, outcome: (await tx.query<RunSummary>(summariesWhere(uow, 'id = $1'), [plan.by]))[0]! }
  if (activity.state.disabledReason === 'DELETED')
    throw conflict(['id'], 'Its activity was deleted, so nothing can run.')
  if (plan.kind === 'refused') throw plan.refusal
  const input = (await readDocuments(uow, [earlier])).get(id) ?? null
  const refusal = inputRefusal(uow, caller, earlier, input)
  if (refusal) throw refusal
  const outcome = async () => {
    await prepareAdmission(uow, [activity])
    return fireRetry(uow, earlier, { input, retried: plan.retried }).row
  }
  return { earlier, outcome }
}

/** What an agent's user has approved. */
export async function retryNow(uow: UnitOfWork, caller: Caller, id: string): Promise<RunSummary> {
  const { outcome } = await check(uow, caller, id)
  return typeof outcome === 'function' ? outcome() : outcome
}

export function retryRun(
  app: App,
  caller: Caller,
  { id }: { id: string },
): Promise<{ run: RunSummary | null; deduplicated: boolean; confirmation: Confirmation | null }> {
  return mutate(app, caller, { operation: 'retryRun' }, async (uow, audit) => {
    const { earlier, outcome } = await check(uow, caller, readId(id, ['id']))
    const { id: retryOf, activityId } = earlier
    const deduplicated = typeof outcome !== 'function'
    audit.activityId = activityId
    if (caller.agentId !== null && !deduplicated) {
      const { revision } = uow.activities.get(activityId)!.state
      const confirmation = await requestConfirmation(uow, caller, activityId, revision, 'RETRY', { retryOf })
      audit.changes = { retryOf, confirmationId: confirmation.id }
      return { run: null, deduplicated, confirmation }
    }
    const run = deduplicated ? outcome : await outcome()
    audit.changes = { retryOf, runId: run.id, deduplicated }
    return { run, deduplicated, confirmation: null }
  })
}
