// The service that acts on the deadlines that the database keeps. A server times its own attempts.
import { fromMillis } from '../../db/bulk/table.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { describeDuration } from '../../time/duration.js'
import type { Step } from '../loop.js'
import { enqueue } from '../queue/enqueue.js'
import { endAttempt } from '../runs/attempts.js'
import { completeCancellation, signalHolder } from '../runs/cancel.js'
import { deadlineOf } from '../runs/deadlines.js'
import { endRun } from '../runs/end-run.js'
import { closeTimeout, graceOf } from '../runs/timeouts.js'
import { expireWaits } from '../runs/waits.js'
import type { Runtime } from '../runtime.js'
import { Batches, idsOf } from '../unit-of-work/batches.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const BATCH = 1000

/** Acts on the run's deadline, if it has come. A wait is only added to `expiring`. */
function enforceDeadline(uow: UnitOfWork, run: OpenRun, expiring: OpenRun[]): void {
  const deadline = run.isActive ? deadlineOf(uow, run) : null
  if (!deadline || deadline.at > uow.now) return
  const { kind } = deadline
  if (kind === 'WAIT') return void expiring.push(run)
  if (kind === 'CALENDAR') return enqueue(uow, run)
  if (kind === 'STEPS') return void uow.pending.advancing.add(run)
  if (kind === 'LEASE') return endAttempt(uow, run, { kind: 'lost' }, uow.now)
  if (kind === 'START_TO_CLOSE') return endAttempt(uow, run, { kind: 'timedOut' }, uow.now)
  signalHolder(uow, run)
  if (run.row.status === 'CANCELLING') return completeCancellation(uow, run)
  if (kind === 'SCHEDULE_TO_CLOSE') return close(uow, run)
  const message = `It did not start within its scheduleToStartTimeout of ${describeDuration(run.policy.scheduleToStart)}.`
  endRun(uow, run, 'TIMED_OUT', { reason: kind, error: { type: kind, message } })
}

/** A run with children ends when they have stopped. */
function close(uow: UnitOfWork, run: OpenRun): void {
  const { row, policy } = run
  const error = closeTimeout(run)
  if (!row.plan?.open || graceOf(policy) === 0)
    return endRun(uow, run, 'TIMED_OUT', { reason: 'SCHEDULE_TO_CLOSE', error })
  row.plan = { ...row.plan, failure: error }
  uow.pending.stopping.push(run)
}

export function enforceDeadlines(runtime: Runtime): Step {
  const batches = new Batches(runtime, BATCH, "A run's deadline could not be enforced")
  return async () => {
    await batches.transact(async (uow, { limit, except, pick }) => {
      const due = await uow.tx.query<Pick<ActiveRun, 'id' | 'activityId'>>(
        `select id, activity_id as "activityId" from active_run where alarm_at <= ${fromMillis('$1')} and id <> all($3::uuid[])
         order by alarm_at, id limit $2`,
        [uow.now, limit, except],
      )
      pick(idsOf(due))
      const expiring: OpenRun[] = []
      for (const run of await uow.lockRuns(due)) enforceDeadline(uow, run, expiring)
      await expireWaits(uow, expiring)
    })
    const [next] = await runtime.db.query<{ at: number | null }>(
      'select min(alarm_at) as at from active_run where id <> all($1::uuid[])',
      [batches.except],
    )
    return next!.at
  }
}
