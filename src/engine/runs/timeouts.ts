// The rules of timeouts. Pure: a server times its own attempts, and `maintenance/deadline-enforcer.ts` all else.
import type { ActiveRun } from '../../db/entities/run.js'
import type { CancellationType } from '../../model/enums.js'
import type { RunError } from '../../model/outcome.js'
import { describeDuration } from '../../time/duration.js'

/** As `policy.ts` fills them in. Infinity is unlimited. */
export interface Timeouts {
  scheduleToClose: number
  scheduleToStart: number
  startToClose: number
  cancellationType: CancellationType
}

interface Timed {
  row: ActiveRun
  policy: Timeouts
}

/** How long an attempt that has timed out may take to stop, while the next attempt and the next run wait for it. */
export const graceOf = ({ cancellationType, startToClose }: Timeouts) =>
  cancellationType === 'WAIT_CANCELLATION_COMPLETED' ? 10 * startToClose : 0

export const closesAt = ({ row, policy }: Timed) => row.firedAt + policy.scheduleToClose

/** When an attempt is told to stop. It then has its policy's grace to do so. */
export const timesOutAt = (run: Timed, startedAt: number) =>
  Math.min(startedAt + run.policy.startToClose, closesAt(run))

/** Whether the attempt in flight has timed out, so that it can give no other result. */
export const isOverdue = (run: Timed, now: number) =>
  run.row.attemptStartedAt !== null && now >= timesOutAt(run, run.row.attemptStartedAt)

export const closeTimeout = ({ policy }: Timed): RunError => ({
  type: 'SCHEDULE_TO_CLOSE',
  message: `It did not end within its scheduleToCloseTimeout of ${describeDuration(policy.scheduleToClose)}.`,
})
