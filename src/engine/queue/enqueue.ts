// From admitted to held by a server: the gates of nodes and endpoints, then the queue.
import type { RunReason } from '../../model/enums.js'
import { treatmentOf } from '../activity/occurrences.js'
import { constraintsOf } from '../admission/node-constraints.js'
import { startAttempt } from '../runs/attempts.js'
import { unhold } from '../runs/end-run.js'
import { tellOfTrouble } from '../runs/notify.js'
import { RUNS_PER_READ } from '../unit-of-work/documents.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'

export const NODE_GATE = 'node:'
export const ENDPOINT_GATE = 'endpoint:'

function park({ row }: OpenRun, gate: string | null, reason: RunReason, message: string): void {
  unhold(row)
  Object.assign(row, { status: 'QUEUED', gate, reason, message })
}

/** Parks the run if its node is paused, or limits its runs and has not let this one in. */
export function parkAtNode({ rules }: Ledger, run: OpenRun): boolean {
  const { row } = run
  const { paused, limited } = constraintsOf(rules, row.nodePath)
  const gate = NODE_GATE + row.nodePath
  if (paused) park(run, gate, 'NODE_PAUSED', `The node ${paused.path} is paused.`)
  else if (limited[0] && row.parentId === null && !row.released)
    park(
      run,
      gate,
      'NODE_BUSY',
      `It waits for room under the maxRunning of ${limited.map(({ path }) => path).join(' and ')}.`,
    )
  else return false
  return true
}

function parkAtEndpoint(run: OpenRun): boolean {
  const code = run.route.ratedEndpoint
  if (code !== undefined)
    park(run, ENDPOINT_GATE + code, 'RATE_LIMIT', `It waits for the ratePerMinute of the endpoint "${code}".`)
  return code !== undefined
}

/** Sends a run whose turn it is on its way. A gated one always parks first, so that `gates.ts` alone lets runs in, in order. */
export function enqueue(ledger: Ledger, run: OpenRun): void {
  const { row } = run
  if (row.cause === 'EVENT' && row.parentId === null && !row.released) {
    const treatment = treatmentOf(ledger.rules, ledger.activityOf(run).definition, null, ledger.now)
    if (treatment.kind === 'defer') return park(run, null, 'CALENDAR', treatment.message)
  }
  if (parkAtNode(ledger, run)) return
  if (row.parentId === null) row.released = true
  if (!parkAtEndpoint(run)) makeReady(ledger, run)
}

export function makeReady(ledger: Ledger, run: OpenRun): void {
  const { row } = run
  row.gate = row.reason = row.message = null
  row.lane ??= run.route.lane
  if (row.lane !== null) {
    row.readyAt = ledger.now
    if (ledger.rules.retiredActions.size > 0) noteRetiredAction(ledger, run)
    return
  }
  // A sleep or a workflow needs no slot: it begins here.
  startAttempt(ledger, run, 1, ledger.now)
  if (run.target.type === 'WORKFLOW') {
    row.plan = { open: 0, begun: [], done: [] }
    ledger.pending.advancing.add(run)
  }
}

/** Its server may be restarting, or the action may be gone for good. Only people can tell. */
function noteRetiredAction(ledger: Ledger, run: OpenRun): void {
  const { target } = run
  const action = target.type === 'WORKFLOW' ? target.inputsFrom : 'action' in target ? target.action : undefined
  if (action === undefined || !ledger.rules.retiredActions.has(action)) return
  if (ledger.runtime.performer.serves(run.row.lane!)) return
  run.row.message = `It waits for a server whose config module has the action "${action}". Start one, or change the target.`
  if (run.row.parentId === null) tellOfTrouble(ledger, run)
}

/** Parks a ready run that a gate has closed on since, or whose retry has yet to pass its endpoint's rate. */
export const isHeldBack = (ledger: Ledger, run: OpenRun) =>
  parkAtNode(ledger, run) || (run.row.status === 'RETRYING' && parkAtEndpoint(run))

/** Takes the ledger's ready runs for this server, as far as it can carry them out and has room. */
export async function takeReady(ledger: Ledger): Promise<void> {
  const { documents, runtime } = ledger
  const isWanted = (run: OpenRun) => runtime.engine.wants(run, ledger)
  const unread: OpenRun[] = []
  for (const run of ledger.runs.values()) {
    const { readyAt, serverId } = run.row
    if (readyAt === null || readyAt > ledger.now || serverId !== null || run.handedBack) continue
    if (isHeldBack(ledger, run) || !isWanted(run)) continue
    if (documents.has(run)) take(ledger, run)
    else unread.push(run)
  }
  while (unread.length > 0 && !ledger.isFull) {
    const runs = unread.splice(0, RUNS_PER_READ).filter(isWanted)
    await documents.read(runs)
    for (const run of runs) if (isWanted(run)) take(ledger, run)
  }
}

function take(ledger: Ledger, run: OpenRun): void {
  const { engine, serverId } = ledger.runtime
  engine.reserve(run, ledger)
  run.row.serverId = serverId
  run.row.claim += 1
}
