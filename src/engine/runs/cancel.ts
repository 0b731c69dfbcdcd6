import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { type Ending, endRun, mayHaveBegun } from './end-run.js'
import { announceRun } from './notify-rules.js'

/** Tells the server that holds the run to look at it again, after the commit. */
export function signalHolder(uow: UnitOfWork, { row }: OpenRun): void {
  if (row.serverId !== null) uow.signals.push(row.id)
}

export function cancel(uow: UnitOfWork, run: OpenRun, ending: Ending): void {
  const { row } = run
  if (!run.isActive || row.status === 'CANCELLING') return
  signalHolder(uow, run)
  const hasWork = row.plan ? row.plan.open > 0 : row.queue !== null && mayHaveBegun(uow, run)
  if (!hasWork || run.policy.cancellationType !== 'WAIT_CANCELLATION_COMPLETED')
    return endRun(uow, run, 'CANCELLED', ending)
  row.status = 'CANCELLING'
  row.reason = ending.reason ?? null
  row.message = ending.message ?? null
  row.readyAt = null
  announceRun(uow, run, 'CANCELLING', uow.now)
  if (row.plan) uow.pending.stopping.push(run)
}

/** Ends a CANCELLING run whose work has stopped. */
export function completeCancellation(uow: UnitOfWork, run: OpenRun, at?: number): void {
  endRun(uow, run, 'CANCELLED', { reason: run.row.reason, message: run.row.message, at })
}
