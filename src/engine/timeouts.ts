// The duty that acts on the timeouts that the database keeps. A server times its own attempts.
import type { Run } from '../db/entities/run.js'
import { fromMillis } from '../db/table.js'
import { describeDuration } from '../time/duration.js'
import { endAttempt } from './attempts.js'
import { completeCancellation, signalHolder } from './cancel.js'
import { deadlineOf } from './deadline.js'
import { endRun } from './end-run.js'
import type { Ledger } from './ledger.js'
import type { OpenRun } from './open-run.js'
import { enqueue } from './queueing.js'
import type { Runtime } from './runtime.js'
import { transact } from './transact.js'

const BATCH = 1000

/** Acts on the run's deadline, if it has come. */
function enforceDeadline(ledger: Ledger, run: OpenRun): void {
  const deadline = run.isActive ? deadlineOf(ledger, run) : null
  if (!deadline || deadline.at > ledger.now) return
  const { kind } = deadline
  if (kind === 'SLEEP') return endRun(ledger, run, 'SUCCEEDED', {})
  if (kind === 'CALENDAR') return enqueue(ledger, run)
  if (kind === 'LEASE') return endAttempt(ledger, run, { kind: 'lost' }, ledger.now)
  if (kind === 'START_TO_CLOSE') return endAttempt(ledger, run, { kind: 'timedOut' }, ledger.now)
  signalHolder(ledger, run)
  if (run.row.status === 'CANCELLING') return completeCancellation(ledger, run)
  const message =
    kind === 'SCHEDULE_TO_START'
      ? `It did not start within its scheduleToStartTimeout of ${describeDuration(run.policy.scheduleToStart)}.`
      : `It did not end within its scheduleToCloseTimeout of ${describeDuration(run.policy.scheduleToClose)}.`
  endRun(ledger, run, 'TIMED_OUT', { reason: kind, error: { type: kind, message } })
}

export async function enforceDeadlines(runtime: Runtime): Promise<number | null> {
  const { db, clock } = runtime
  const due = await db.query<Pick<Run, 'id' | 'activityId'>>(
    `select id, activity_id as "activityId" from run where alarm_at <= ${fromMillis('$1')} order by alarm_at, id limit ${BATCH}`,
    [clock.now()],
  )
  if (due.length > 0) {
    await transact(runtime, {}, async (ledger) => {
      for (const run of await ledger.lockRuns(due)) enforceDeadline(ledger, run)
    })
  }
  const [next] = await db.query<{ at: number | null }>('select min(alarm_at) as at from run')
  return next!.at
}
