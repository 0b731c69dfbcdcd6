// The one admission step of timed, manual, backfill, retry and event firings.
import { type Principal, principalOf } from '../../access/caller.js'
import { nodeAdmits } from '../../catalog/nodes.js'
import { type Definition, ownerOf } from '../../model/definition.js'
import { LIMITS } from '../../model/limits.js'
import { storedInputOf } from '../../model/target.js'
import { isPriced } from '../../targets/index.js'
import { disable } from '../activity/enable-disable.js'
import { expectSuccess } from '../alerts/succeed-within.js'
import { type Firing, isCounted, openFiring, refuse } from '../firing/create-run.js'
import { enqueue } from '../queue/enqueue.js'
import { cancel } from '../runs/cancel.js'
import { endRun } from '../runs/end-run.js'
import { announceRun, tellOfDisabling } from '../runs/notify-rules.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { holdPrice, judgeTarget, type Rejection, rejectionOf, templateFailure } from './admit-target.js'
import { constraintsOf } from './node-constraints.js'
import { type OverlapDecision, resolveOverlap } from './overlap.js'

const QUOTA_REJECTIONS = 10
const ON_TIME = 60_000

/** How many runs of an activity are QUEUED. It is counted only for one that is near the limit. */
const queuedRuns = new WeakMap<LockedActivity, number>()

/** Reads all that `admit` will need for these activities, so that it can decide without waiting. */
export async function prepareAdmission(uow: UnitOfWork, activities: LockedActivity[]): Promise<void> {
  const { tx, configCache, quotas } = uow
  const definitions = activities.map(({ definition }) => definition)
  const displacing = activities.filter(
    ({ state, definition: { overlapPolicy } }) =>
      (overlapPolicy === 'REPLACE' && state.activeRuns > 0) ||
      (overlapPolicy === 'QUEUE_LATEST' && state.waitingRuns > 0),
  )
  await openActiveRuns(uow, displacing)
  for (const activity of activities) {
    if (activity.state.activeRuns + LIMITS.queuedOccurrences < LIMITS.waitingRuns || queuedRuns.has(activity)) continue
    const [queued] = await tx.query<{ count: number }>(
      "select count(*) from active_run where activity_id = $1 and finished_at is null and parent_id is null and status = 'QUEUED'",
      [activity.id],
    )
    queuedRuns.set(activity, queued!.count)
  }
  await quotas.load(tx, definitions, uow.now)
  await quotas.loadWallets(tx, definitions.filter(({ target }) => isPriced(configCache, target)).map(ownerOf))
  await uow.maxQueued.load(tx, new Set(definitions.map(({ nodePath }) => nodePath)))
}

/** Fills each activity's `active` with all of its active top-level runs. */
export async function openActiveRuns(uow: UnitOfWork, activities: LockedActivity[]): Promise<void> {
  if (activities.length === 0) return
  const stored = await uow.lockRunsWhere(
    'activity_id = any($1::uuid[]) and finished_at is null and parent_id is null',
    [activities.map(({ id }) => id)],
  )
  for (const activity of activities) activity.active = activity.active.filter((run) => run.saved === null)
  for (const run of stored.reverse()) uow.activityOf(run).active.unshift(run)
}

export function admit(uow: UnitOfWork, activity: LockedActivity, firing: Firing): OpenRun {
  const { state, definition } = activity
  const { lastRunId } = state
  const run = openFiring(uow, activity, firing)
  expectSuccess(uow, activity, run.row)
  const principal = principalOf(uow.credentials, definition)
  const forbidden = lackOfRights(uow, definition, principal)
  if (forbidden) return reject(uow, run, forbidden, firing, lastRunId)

  const overlap = resolveOverlap(definition.overlapPolicy, state.activeRuns, firing.patient ?? false)
  if (overlap.kind === 'skip') {
    return refuse(uow, run, 'OVERLAP', 'An earlier run was still active, and the overlap policy is SKIP.')
  }
  const waits = willWait(uow, run, overlap)
  const overLimit = lackOfRoom(uow, activity, overlap, waits) ?? lackOfQuota(uow, activity)
  if (overLimit) return reject(uow, run, overLimit, firing, lastRunId)

  // Last, since it renders the templates. A rejected run keeps none of that.
  const { given } = run.row
  const { target } = definition
  const { event } = firing
  const input = firing.input === undefined && storedInputOf(target) === null ? event?.payload : firing.input
  const verdict = judgeTarget(uow, run, target, { principal: principal!, input, event })
  const rejection = rejectionOf(uow, run, verdict)
  if (rejection) {
    run.row.given = given
    return reject(uow, run, rejection, firing, lastRunId)
  }

  uow.maxQueued.add(definition.nodePath, waits && verdict.kind === 'admitted')
  // Dated by its nominal time, so that one which is a little late does not count against its twin a day later.
  const onTime = firing.cause === 'SCHEDULE' && uow.now - firing.scheduledAt <= ON_TIME
  uow.quotas.reserve(definition, run.row.id, onTime ? firing.scheduledAt : uow.now)
  holdPrice(uow, run, verdict)
  if (queuedRuns.has(activity)) queuedRuns.set(activity, queuedRuns.get(activity)! + 1)
  if (definition.tracingEnabled) run.row.traceparent = uow.runtime.engine.tracing.newTrace(run.row.id)
  if (isCounted(firing.cause)) state.runCount += 1
  state.quotaRejections = 0
  if (overlap.kind === 'wait' && verdict.kind === 'admitted') displace(uow, activity, overlap.displace)
  state.activeRuns += 1
  activity.active.push(run)
  announceRun(uow, run, 'FIRED', uow.now)

  if (verdict.kind === 'broken') {
    endRun(uow, run, 'FAILED', templateFailure(verdict.error))
  } else if (overlap.kind === 'wait' && state.activeRuns > 1) {
    run.row.reason = 'OVERLAP'
    state.waitingRuns += 1
  } else {
    enqueue(uow, run)
  }
  return run
}

/** `lastRunId` is the activity's from before the firing. */
function reject(uow: UnitOfWork, run: OpenRun, rejection: Rejection, firing: Firing, lastRunId: string | null) {
  const activity = uow.activityOf(run)
  if (firing.isTentative) {
    Object.assign(run.row, { status: 'REJECTED', reason: rejection.reason, message: rejection.message })
    uow.runs.delete(run.row.id)
    activity.state.lastRunId = lastRunId
    return run
  }
  refuse(uow, run, rejection.reason, rejection.message)
  if (rejection.reason === 'QUOTA') countQuotaRejection(uow, activity)
  return run
}

/** Checks the run's user and its node. */
function lackOfRights(
  { configCache }: UnitOfWork,
  definition: Definition,
  principal: Principal | null,
): Rejection | null {
  const { nodePath } = definition
  if (!principal) return { reason: 'FORBIDDEN', message: `It runs as ${ownerOf(definition)}, who is disabled.` }
  if (!nodeAdmits(configCache, principal, nodePath))
    return { reason: 'FORBIDDEN', message: `${principal.username} may no longer schedule on ${nodePath}.` }
  const { archived } = constraintsOf(configCache, nodePath)
  return archived ? { reason: 'NODE_ARCHIVED', message: `The node ${archived.path} is archived.` } : null
}

const willWait = ({ runtime }: UnitOfWork, { route }: OpenRun, overlap: OverlapDecision) =>
  overlap.kind === 'wait' || (route.queue !== null && !runtime.executor.serves(route.queue))

function lackOfRoom(
  uow: UnitOfWork,
  activity: LockedActivity,
  overlap: OverlapDecision,
  waits: boolean,
): Rejection | null {
  const { state, definition } = activity
  if (overlap.kind === 'wait' && overlap.displace !== 'none' && state.waitingRuns > 0) return null
  if ((queuedRuns.get(activity) ?? state.activeRuns) >= LIMITS.waitingRuns) {
    return { reason: 'QUEUE_FULL', message: `The activity has ${LIMITS.waitingRuns} waiting runs, which is the limit.` }
  }
  const node = uow.maxQueued.full(definition.nodePath, waits)
  return node
    ? { reason: 'QUEUE_FULL', message: `The node ${node.path} has reached its maxQueued of ${node.maxQueued}.` }
    : null
}

function lackOfQuota({ quotas }: UnitOfWork, { definition }: LockedActivity): Rejection | null {
  const message = quotas.shortfall(definition)
  return message === null ? null : { reason: 'QUOTA', message }
}

function countQuotaRejection(uow: UnitOfWork, activity: LockedActivity): void {
  const { state } = activity
  state.quotaRejections += 1
  if (state.quotaRejections < QUOTA_REJECTIONS || state.disabledReason !== null) return
  disable(uow, activity, 'TOO_MANY_QUOTA_SKIPS')
  tellOfDisabling(uow, activity, `${QUOTA_REJECTIONS} firings in a row were over a quota`)
}

function displace(uow: UnitOfWork, activity: LockedActivity, which: 'none' | 'waiting' | 'all'): void {
  if (which === 'none') return
  const policy = activity.definition.overlapPolicy
  for (const run of activity.active) {
    if (run.waitsForTurn) {
      endRun(uow, run, 'SKIPPED', {
        reason: 'OVERLAP',
        message: `A later firing took its place, under the overlap policy ${policy}.`,
      })
    } else if (which === 'all') {
      cancel(uow, run, {
        reason: 'OVERLAP',
        message: 'A later firing replaced it, under the overlap policy REPLACE.',
      })
    }
  }
  activity.active = activity.active.filter((run) => run.isActive)
}
