// From admitted to held by a server: the limiters of nodes and endpoints, then the queue.
import type { RunReason } from '../../model/enums.js'
import { treatmentOf } from '../activity/occurrences.js'
import { constraintsOf } from '../admission/node-constraints.js'
import { attemptAtOnce } from '../runs/attempts.js'
import { unhold } from '../runs/end-run.js'
import { tellOfTrouble } from '../runs/notify-rules.js'
import { repeatsChildren } from '../runs/run-target.js'
import { RUNS_PER_READ } from '../unit-of-work/documents.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

export const NODE_LIMITER = 'node:'
export const ENDPOINT_LIMITER = 'endpoint:'

function park({ row }: OpenRun, limiter: string | null, reason: RunReason, message: string): void {
  unhold(row)
  Object.assign(row, { status: 'QUEUED', limiter, reason, message })
}

/** Parks the run if its node is paused, or limits its runs and has not let this one in. */
export function parkAtNode({ configCache }: UnitOfWork, run: OpenRun): boolean {
  const { row } = run
  const { paused, limited } = constraintsOf(configCache, row.nodePath)
  const limiter = NODE_LIMITER + row.nodePath
  if (paused) park(run, limiter, 'NODE_PAUSED', `The node ${paused.path} is paused.`)
  else if (limited[0] && row.parentId === null && !row.released)
    park(
      run,
      limiter,
      'NODE_BUSY',
      `It waits for room under the maxRunning of ${limited.map(({ path }) => path).join(' and ')}.`,
    )
  else return false
  return true
}

function parkAtEndpoint(run: OpenRun): boolean {
  const code = run.route.ratedEndpoint
  if (code !== undefined)
    park(run, ENDPOINT_LIMITER + code, 'RATE_LIMIT', `It waits for the ratePerMinute of the endpoint "${code}".`)
  return code !== undefined
}

/** Sends a run whose turn it is on its way. A parked one always parks first, so that `limiters.ts` alone lets runs in, in order. */
export function enqueue(uow: UnitOfWork, run: OpenRun): void {
  const { row } = run
  if ((row.cause === 'EVENT' || row.cause === 'AFTER') && row.parentId === null && !row.released) {
    const treatment = treatmentOf(uow.configCache, uow.activityOf(run).definition, null, uow.now)
    if (treatment.kind === 'defer') return park(run, null, 'CALENDAR', treatment.message)
  }
  if (parkAtNode(uow, run)) return
  if (row.parentId === null) row.released = true
  if (!parkAtEndpoint(run)) makeReady(uow, run)
}

export function makeReady(uow: UnitOfWork, run: OpenRun): void {
  const { row } = run
  row.limiter = row.reason = row.message = null
  if (repeatsChildren(run)) return attemptAtOnce(uow, run, { kind: 'children', inputs: [] })
  row.queue ??= run.route.queue
  if (row.queue === null) return attemptAtOnce(uow, run)
  row.readyAt = uow.now
  if (uow.configCache.retiredActions.size > 0) noteRetiredAction(uow, run)
}

/** Its server may be restarting, or the action may be gone for good. Only people can tell. */
function noteRetiredAction(uow: UnitOfWork, run: OpenRun): void {
  const { action } = run.route
  if (action === undefined || !uow.configCache.retiredActions.has(action)) return
  if (uow.runtime.executor.serves(run.row.queue!)) return
  run.row.message = `It waits for a server whose config module has the action "${action}". Start one, or change the target.`
  if (run.row.parentId === null) tellOfTrouble(uow, run)
}

/** Parks a ready run that a limiter has closed on since, or whose retry has yet to pass its endpoint's rate. */
export const isHeldBack = (uow: UnitOfWork, run: OpenRun) =>
  parkAtNode(uow, run) || (run.row.status === 'RETRYING' && parkAtEndpoint(run))

/** Claims the unit of work's ready runs for this server, as far as it can carry them out and has room. */
export async function claimReady(uow: UnitOfWork): Promise<void> {
  const { documents, runtime } = uow
  const isWanted = (run: OpenRun) => runtime.engine.wants(run, uow)
  const unread: OpenRun[] = []
  for (const run of uow.runs.values()) {
    const { readyAt, serverId } = run.row
    if (readyAt === null || readyAt > uow.now || serverId !== null || run.handedBack) continue
    if (isHeldBack(uow, run) || !isWanted(run)) continue
    if (documents.has(run)) claim(uow, run)
    else unread.push(run)
  }
  while (unread.length > 0 && !uow.isFull) {
    const runs = unread.splice(0, RUNS_PER_READ).filter(isWanted)
    await documents.read(runs)
    for (const run of runs) if (isWanted(run)) claim(uow, run)
  }
}

function claim(uow: UnitOfWork, run: OpenRun): void {
  const { engine, serverId } = uow.runtime
  engine.reserve(run, uow)
  run.row.serverId = serverId
  run.row.fencingToken += 1
  if (isSole(uow, run)) Object.assign(uow.activityOf(run).state, { activeRuns: 0, soleRunId: run.row.id })
}

/** Other firings come in bursts on one activity, each of which would lock it and so spoil the last one's way out. */
const isSole = (uow: UnitOfWork, run: OpenRun) =>
  run.saved === null &&
  run.row.parentId === null &&
  (run.row.cause === 'SCHEDULE' || run.row.cause === 'CATCH_UP' || run.row.cause === 'RETRY') &&
  uow.activityOf(run).state.activeRuns === 1
