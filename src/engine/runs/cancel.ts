import type { OpenRun } from '../unit-of-work/open-run.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'
import { type Ending, endRun, mayHaveBegun } from './end-run.js'
import { announceRun } from './notify.js'

/** Tells the server that holds the run to look at it again, after the commit. */
export function signalHolder(ledger: Ledger, { row }: OpenRun): void {
  if (row.serverId !== null) ledger.signals.push(row.id)
}

export function cancel(ledger: Ledger, run: OpenRun, ending: Ending): void {
  const { row } = run
  if (!run.isActive || row.status === 'CANCELLING') return
  signalHolder(ledger, run)
  const hasWork = row.plan ? row.plan.open > 0 : row.lane !== null && mayHaveBegun(ledger, run)
  if (!hasWork || run.policy.cancellationType !== 'WAIT_CANCELLATION_COMPLETED')
    return endRun(ledger, run, 'CANCELLED', ending)
  row.status = 'CANCELLING'
  row.reason = ending.reason ?? null
  row.message = ending.message ?? null
  row.readyAt = null
  announceRun(ledger, run, 'CANCELLING', ledger.now)
  if (row.plan) ledger.pending.stopping.push(run)
}

/** Ends a CANCELLING run whose work has stopped. */
export function completeCancellation(ledger: Ledger, run: OpenRun, at?: number): void {
  endRun(ledger, run, 'CANCELLED', { reason: run.row.reason, message: run.row.message, at })
}
