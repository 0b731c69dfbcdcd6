import type { ActiveRun } from '../../db/entities/run.js'
import { ownerOf } from '../../model/definition.js'
import { storable } from '../../model/text.js'
import { kindOf } from '../../targets/index.js'
import { noteFailure, noteSuccess } from '../alerts/outcomes.js'
import { tellOfLostNotice } from '../alerts/undelivered.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { announceRun, tellOfTrouble } from './notify-rules.js'
import { pauseAfterFailures } from './pause-after-failures.js'
import { isNotice } from './run-target.js'

export type Ending = Partial<Pick<ActiveRun, 'reason' | 'message' | 'error' | 'output'>> & { at?: number }

/** A server records a start a moment after it happens, so a run that another one holds may have begun. */
export function mayHaveBegun({ runtime }: UnitOfWork, { row }: OpenRun): boolean {
  if (row.status === 'RUNNING') return true
  return row.serverId !== null && (row.serverId !== runtime.serverId || runtime.engine.hasBegun(row.id))
}

/** Lets go of a run: nobody holds it, and nothing holds it back. */
export function unhold(row: ActiveRun): void {
  row.serverId = row.worker = row.limiter = null
  row.readyAt = row.leaseExpiresAt = null
}

/** Ends an admitted run. Every way to end one leads here. Its activity is locked. */
export function endRun(
  uow: UnitOfWork,
  run: OpenRun,
  status: 'SUCCEEDED' | 'FAILED' | 'TIMED_OUT' | 'CANCELLED' | 'SKIPPED',
  ending: Ending,
): void {
  const { row, definition } = run
  const waited = run.waitsForTurn
  const at = Math.max(ending.at ?? uow.now, row.attemptStartedAt ?? 0)
  // A request that is cut off from this side may have arrived all the same, so cancelling is no way to a free delivery.
  const perhapsDelivered = status === 'CANCELLED' && (row.attemptStartedAt !== null || mayHaveBegun(uow, run))
  if (run.isWaiting && kindOf(run.target).wait) uow.pending.waits.add(run)
  row.status = status
  row.reason = ending.reason ?? null
  // A parent's message quotes its child's, which may be as long as one can be.
  const error = ending.error && { ...ending.error, message: storable(ending.error.message) }
  row.message = ending.message ?? error?.message ?? null
  row.error = error ?? (status === 'SUCCEEDED' ? null : row.error)
  row.output = ending.output ?? null
  row.finishedAt = at
  unhold(row)
  if (row.price !== null && status !== 'SUCCEEDED' && !perhapsDelivered)
    uow.quotas.refund(ownerOf(definition), row.price)
  announceRun(uow, run, status, at)
  if (row.plan && row.plan.open > 0) uow.pending.stopping.push(run)
  if (row.parentId === null) settleAccounts(uow, uow.activityOf(run), run, waited)
  else if (!isNotice(row)) uow.pending.endedChildren.push(run)
  else if (status === 'FAILED' || status === 'TIMED_OUT') tellOfLostNotice(uow, run)
}

function settleAccounts(uow: UnitOfWork, activity: LockedActivity, run: OpenRun, waited: boolean): void {
  const { state } = activity
  const { status } = run.row
  if (state.soleRunId !== run.row.id) state.activeRuns -= 1
  if (waited) state.waitingRuns -= 1
  if (state.waitingRuns > 0) uow.pending.turns.add(activity)
  activity.ran = true
  if (state.isFollowed) uow.pending.followed.push(run)
  if (status === 'SUCCEEDED') {
    state.failureStreak = 0
    state.lastTrouble = null
  }
  // A change that found nothing new is as up to date as one that succeeded.
  if (status === 'SUCCEEDED' || run.row.reason === 'NO_NEW_COMMITS') noteSuccess(uow, activity, run.row)
  if (status !== 'FAILED' && status !== 'TIMED_OUT') return
  state.failureStreak += 1
  tellOfTrouble(uow, run)
  noteFailure(uow, activity, run.row)
  pauseAfterFailures(uow, activity)
}
