import type { Caller } from '../../access/caller.js'
import type { AuditEntry } from '../../db/entities/accounts.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { isId } from '../../db/ids.js'
import type { OpenRun, UnitOfWork } from '../../engine/index.js'
import { conflict, invalid } from '../../model/refusal.js'
import type { App } from '../app.js'
import { mutateShared } from '../shared-commit.js'

export const workerOf = (caller: Caller) => caller.tokenId ?? caller.username

/** A lease names one claim of a run. It is good only with the token that claimed it. */
export const leaseOf = ({ activityId, id, fencingToken }: ActiveRun) => [activityId, id, fencingToken].join('.')

/** The run that a lease names, unless the text is none. */
export function runNamedBy(lease: string): Pick<ActiveRun, 'id' | 'activityId'> | undefined {
  const [activityId = '', id = '', fencingToken] = lease.split('.')
  return isId(activityId) && isId(id) && fencingToken !== undefined ? { id, activityId } : undefined
}

/** The run that the caller holds under the lease. The unit of work has locked the one that it names. */
export function heldRun(uow: UnitOfWork, caller: Caller, lease: string, named: { id: string } | undefined): OpenRun {
  if (!named) throw invalid(['lease'], 'This is not a lease. Pass the one that claimRuns gave.')
  const run = uow.runs.get(named.id)
  if (run && leaseOf(run.row) === lease && run.row.worker === workerOf(caller) && run.row.alarmAt! > uow.now) return run
  throw conflict(
    ['lease'],
    'The lease is no longer yours: it lapsed, or the run has ended or timed out. Stop working on it.',
  )
}

/** A mutation on the run that the caller holds under this lease. Many share a commit, as a server's own results do. */
export function mutateLeased<T>(
  app: App,
  caller: Caller,
  { operation, lease }: { operation: string; lease: string },
  work: (uow: UnitOfWork, run: OpenRun, audit: AuditEntry) => T,
): Promise<T> {
  const named = runNamedBy(lease)
  return mutateShared(app, caller, { operation, runs: named && [named] }, (uow, audit) => {
    const run = heldRun(uow, caller, lease, named)
    audit.activityId = run.row.activityId
    return work(uow, run, audit)
  })
}
