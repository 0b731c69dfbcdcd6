import type { Ledger } from './ledger.js'
import type { OpenRun } from './open-run.js'
import { treatmentOf } from './timeline.js'

type Kind = 'SCHEDULE_TO_START' | 'SCHEDULE_TO_CLOSE' | 'START_TO_CLOSE' | 'LEASE' | 'SLEEP' | 'CALENDAR'

/** The run's earliest deadline. Where two coincide, the one named first. */
export function deadlineOf(ledger: Ledger, run: OpenRun): { kind: Kind; at: number } | null {
  const { row, policy } = run
  let earliest: { kind: Kind; at: number } | null = null
  const consider = (kind: Kind, at: number) => {
    if (at < (earliest?.at ?? Infinity)) earliest = { kind, at }
  }
  if (row.attempt === 0 && row.status === 'QUEUED') consider('SCHEDULE_TO_START', row.firedAt + policy.scheduleToStart)
  consider('SCHEDULE_TO_CLOSE', row.firedAt + policy.scheduleToClose)
  if (row.worker !== null) {
    consider('START_TO_CLOSE', row.attemptStartedAt! + policy.startToClose)
    consider('LEASE', row.leaseExpiresAt!)
  } else if (row.reason === 'CALENDAR') {
    const treatment = treatmentOf(
      ledger.rules,
      ledger.activities.get(row.activityId)?.definition ?? run.definition,
      null,
      ledger.now,
    )
    consider('CALENDAR', treatment.kind === 'defer' ? treatment.until : ledger.now)
  } else if (row.lane === null && row.startedAt !== null && run.target.type === 'SLEEP') {
    consider('SLEEP', row.startedAt + run.target.duration)
  }
  return earliest
}

export const alarmOf = (ledger: Ledger, run: OpenRun) => (run.isActive ? (deadlineOf(ledger, run)?.at ?? null) : null)
