// How notifications and messages speak of activities, runs and alerts.
import type { ActiveRun } from '../../db/entities/run.js'
import type { AlertKind, RunEventType, RunStatus } from '../../model/enums.js'

const PHRASES: Partial<Record<RunEventType | RunStatus, string>> = {
  QUEUED: 'waits for its server',
  RUNNING: 'is still running',
  SKIPPED: 'was skipped',
  REJECTED: 'was rejected',
  RETRYING: 'will be retried',
  CANCELLING: 'is being cancelled',
  TIMED_OUT: 'timed out',
  CANCELLED: 'was cancelled',
}

export const phraseOf = ({ reason }: Pick<ActiveRun, 'reason'>, type: RunEventType | RunStatus) =>
  reason === 'MISSED' ? 'was missed' : (PHRASES[type] ?? type.toLowerCase())

export const standingOfRun = (run: Pick<ActiveRun, 'status' | 'reason'>) =>
  run.status === 'QUEUED' ? 'has not started' : phraseOf(run, run.status)

export const labelOf = ({ name, key }: { name?: string | null; key?: string | null }, id: string) =>
  `"${name ?? key ?? id}"`

export const ALERT_PHRASES: Record<AlertKind, { opened: string; resolved: string }> = {
  FAILING: { opened: 'is failing', resolved: 'has succeeded again' },
  OVERDUE: { opened: 'is overdue', resolved: 'is no longer overdue' },
  NO_WORKER: { opened: 'has no worker', resolved: 'has a worker again' },
  DISABLED: { opened: 'was disabled', resolved: 'is enabled again' },
}

/** The dashboard's page of the run, or else of the activity. */
export const linkTo = (publicUrl: string | undefined, activityId: string, runId: string | null) =>
  publicUrl === undefined ? null : `${publicUrl}/${runId ? `runs/${runId}` : `activities/${activityId}`}`
