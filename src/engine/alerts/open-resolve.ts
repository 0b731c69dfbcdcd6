// An alert opens once and resolves once, because both happen under its activity's lock and change its state.
import type { Alert } from '../../db/entities/alerts.js'
import { newId } from '../../db/ids.js'
import type { AlertKind } from '../../model/enums.js'
import { storable } from '../../model/text.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

type Cause = Pick<Alert, 'message' | 'runId'> & { action?: string }

/** Returns false, and does nothing, if one of this kind is open or the activity is deleted. */
export function openAlert(uow: UnitOfWork, activity: LockedActivity, kind: AlertKind, cause: Cause): boolean {
  const { state, definition } = activity
  if (state.alerts?.[kind] || state.disabledReason === 'DELETED') return false
  const alert: Alert = {
    id: newId(uow.now),
    activityId: state.id,
    kind,
    runId: cause.runId,
    action: cause.action ?? null,
    message: storable(cause.message),
    endpoints: [],
    openedAt: uow.now,
    resolvedAt: null,
  }
  state.alerts = { ...state.alerts, [kind]: { id: alert.id } }
  uow.pending.alerts.push({ type: 'alert.opened', id: alert.id, alert, definition })
  activity.announce('ALERT_OPENED')
  return true
}

/** Returns whether one was open. */
export function resolveAlert(uow: UnitOfWork, activity: LockedActivity, kind: AlertKind): boolean {
  const { state } = activity
  const { [kind]: open, ...others } = state.alerts ?? {}
  if (!open) return false
  state.alerts = Object.keys(others).length > 0 ? others : null
  uow.pending.alerts.push({ type: 'alert.resolved', id: open.id })
  activity.announce('ALERT_RESOLVED')
  return true
}

/** For an activity that is being deleted. */
export function endAlerting(uow: UnitOfWork, activity: LockedActivity): void {
  const { state } = activity
  for (const kind in state.alerts) resolveAlert(uow, activity, kind as AlertKind)
  state.owed = state.overdueAt = state.succeededAt = null
}
