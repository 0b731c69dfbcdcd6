// What the end of a top-level run does to its activity's alerts.
import { SKEW } from '../../db/clock/clock.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { instant } from '../../model/text.js'
import { phraseOf } from '../runs/wording.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { openAlert, resolveAlert } from './open-resolve.js'
import { latestTimeOf, settleOwed } from './succeed-within.js'

/** It failed, timed out, was rejected, or was missed with no catch-up. */
export function noteFailure(uow: UnitOfWork, activity: LockedActivity, row: ActiveRun): void {
  const { state } = activity
  if (!state.alerts?.FAILING) {
    const message = `The run of ${instant(row.scheduledAt)} ${phraseOf(row, row.status)}. ${row.message ?? ''}`
    if (!openAlert(uow, activity, 'FAILING', { message: message.trim(), runId: row.id })) return
  }
  const { id, failedAt = -Infinity } = state.alerts!.FAILING!
  const at = latestTimeOf(row)
  if (at > failedAt) state.alerts = { ...state.alerts, FAILING: { id, failedAt: at } }
}

export function noteSuccess(uow: UnitOfWork, activity: LockedActivity, row: ActiveRun): void {
  const { state, definition } = activity
  if (definition.succeedWithin !== undefined) settleOwed(uow, activity, row)
  if (state.alerts === null) return
  const failedAt = state.alerts.FAILING?.failedAt ?? -Infinity
  // A failure from a time when the clock was ahead would otherwise outlast every success.
  if (latestTimeOf(row) >= failedAt || failedAt > uow.now + SKEW) resolveAlert(uow, activity, 'FAILING')
  // Its target may have been changed to an action that somebody does offer.
  if (state.activeRuns === 0) resolveAlert(uow, activity, 'NO_WORKER')
}
