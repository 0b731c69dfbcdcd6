// When the database must next look at a run: for a timeout, a lease, a calendar or the end of a wait.
import { treatmentOf } from '../activity/occurrences.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { readySteps } from '../workflows/ready-steps.js'
import { closesAt, graceOf, timesOutAt } from './timeouts.js'
import { expiresAt } from './waits.js'

type Kind = 'SCHEDULE_TO_START' | 'SCHEDULE_TO_CLOSE' | 'START_TO_CLOSE' | 'LEASE' | 'WAIT' | 'CALENDAR' | 'STEPS'

/** When the database ends a run for its `scheduleToCloseTimeout`. Work that is under way first gets to stop. */
function closeDeadline(run: OpenRun): number {
  const { status, queue, plan } = run.row
  const grace = graceOf(run.policy)
  if (!plan) return closesAt(run) + (queue !== null && (status === 'RUNNING' || status === 'CANCELLING') ? grace : 0)
  // Its children have been told to stop, and have deadlines of their own.
  const isStopping = status === 'CANCELLING' || plan.failure?.type === 'SCHEDULE_TO_CLOSE'
  return isStopping && grace > 0 ? Infinity : closesAt(run)
}

/** The run's earliest deadline. Where two coincide, the one named first. */
export function deadlineOf(uow: UnitOfWork, run: OpenRun): { kind: Kind; at: number } | null {
  const { row, policy } = run
  let earliest: { kind: Kind; at: number } | null = null
  const consider = (kind: Kind, at: number) => {
    if (at < (earliest?.at ?? Infinity)) earliest = { kind, at }
  }
  if (row.attempt === 0 && row.status === 'QUEUED') consider('SCHEDULE_TO_START', row.firedAt + policy.scheduleToStart)
  consider('SCHEDULE_TO_CLOSE', closeDeadline(run))
  if (row.worker !== null) {
    consider('START_TO_CLOSE', timesOutAt(run, row.attemptStartedAt!) + graceOf(policy))
    consider('LEASE', row.leaseExpiresAt!)
  } else if (row.reason === 'CALENDAR') {
    const treatment = treatmentOf(
      uow.configCache,
      uow.activities.get(row.activityId)?.definition ?? run.definition,
      null,
      uow.now,
    )
    consider('CALENDAR', treatment.kind === 'defer' ? treatment.until : uow.now)
  } else if (row.plan) {
    // A full transaction has left these to the next.
    if (readySteps(row, run.definition, uow.configCache).length > 0) consider('STEPS', uow.now)
  } else if (run.isWaiting) {
    consider('WAIT', expiresAt(run))
  }
  return earliest
}

export const alarmOf = (uow: UnitOfWork, run: OpenRun) => (run.isActive ? (deadlineOf(uow, run)?.at ?? null) : null)
