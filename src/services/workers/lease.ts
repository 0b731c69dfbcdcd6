import type { Caller } from '../../access/caller.js'
import type { Run } from '../../db/entities/run.js'
import { isId } from '../../db/ids.js'
import type { Ledger } from '../../engine/ledger.js'
import type { OpenRun } from '../../engine/open-run.js'
import { conflict, invalid } from '../../model/refusal.js'

export const workerOf = (caller: Caller) => caller.tokenId ?? caller.username

/** A lease names one take of a run. It is good only with the token that claimed it. */
export const leaseOf = ({ activityId, id, claim }: Run) => [activityId, id, claim].join('.')

/** Locks the run that the caller holds under this lease. */
export async function openLeased(ledger: Ledger, caller: Caller, lease: string): Promise<OpenRun> {
  const [activityId = '', id = '', claim] = lease.split('.')
  if (!isId(activityId) || !isId(id) || claim === undefined)
    throw invalid(['lease'], 'This is not a lease. Pass the one that claimRuns gave.')
  const [run] = await ledger.lockRuns([{ id, activityId }])
  if (!run || leaseOf(run.row) !== lease || run.row.worker !== workerOf(caller) || run.row.alarmAt! <= ledger.now) {
    throw conflict(
      ['lease'],
      'The lease is no longer yours: it lapsed, or the run has ended or timed out. Stop working on it.',
    )
  }
  return run
}
