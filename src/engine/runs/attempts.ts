// What the start, the output and the outcome of an attempt do to its run, whether a server or a worker carried it out.
import { ownerOf } from '../../model/definition.js'
import type { RunReason } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import type { Children, Outcome, RunError, Success } from '../../model/outcome.js'
import { kindOf } from '../../targets/index.js'
import { describeDuration } from '../../time/duration.js'
import { revive } from '../activity/enable-disable.js'
import { isCounted } from '../firing/create-run.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { completeCancellation } from './cancel.js'
import { endRun, unhold } from './end-run.js'
import type { LogBuffer } from './log-buffer.js'
import { addNotification } from './notifications.js'
import { announceRun } from './notify-rules.js'
import { backoffAfter } from './retries.js'
import { replaceInput } from './run-target.js'
import { closesAt, closeTimeout, isOverdue } from './timeouts.js'
import { beginWait } from './waits.js'

/** A run's LOG and PROGRESS events are gathered for this long. */
export const STREAM_GAP = 100

export function startAttempt(uow: UnitOfWork, run: OpenRun, number: number, at: number): void {
  const { row } = run
  if (row.status !== 'CANCELLING') {
    row.status = 'RUNNING'
    row.reason = row.message = null
  }
  row.attempt = number
  row.startedAt ??= at
  row.attemptStartedAt = at
  row.readyAt = null
  announceRun(uow, run, 'STARTED', at)
}

export function recordProgress(uow: UnitOfWork, run: OpenRun, progress: Json): void {
  run.row.progress = progress
  uow.logRun(run, 'PROGRESS', uow.now, progress)
}

export function recordLog(uow: UnitOfWork, run: OpenRun, { lines, bytes }: LogBuffer): void {
  const { row } = run
  const before = row.logBytes ?? 0
  row.logBytes = before + bytes
  uow.added.logChunks.push({ runId: row.id, activityId: row.activityId, endOffset: row.logBytes, lines })
  if (before > LIMITS.logBytes) return
  const text =
    row.logBytes > LIMITS.logBytes
      ? 'The log has reached its limit of 1 MiB, so LOG events stop here. The run keeps the last 1 MiB.'
      : lines.map((line) => line.text).join('\n')
  uow.logRun(run, 'LOG', uow.now, text)
}

/** Names the commit that `newCommitsOnly` compares with. */
export const commitKeyOf = ({ row, target }: OpenRun): string =>
  JSON.stringify([row.stepId, ...kindOf(target).commitSource!(target)])

/** Makes the attempt of a run that needs no queue, and so no slot. */
export function attemptAtOnce(uow: UnitOfWork, run: OpenRun, outcome?: Outcome): void {
  const { target } = run
  startAttempt(uow, run, 1, uow.now)
  endAttempt(uow, run, outcome ?? kindOf(target).begin!(target), uow.now)
}

export function endAttempt(uow: UnitOfWork, run: OpenRun, given: Outcome, at: number): void {
  // A server times its own attempts.
  const outcome: Outcome = run.row.worker !== null && isOverdue(run, at) ? { kind: 'timedOut' } : given
  if (run.row.status === 'CANCELLING' && outcome.kind !== 'succeeded') return completeCancellation(uow, run, at)
  switch (outcome.kind) {
    case 'succeeded':
      return succeed(uow, run, outcome, at)
    case 'children':
      return awaitChildren(uow, run, outcome)
    case 'wait':
      return beginWait(uow, run)
    case 'failed':
      return fail(uow, run, outcome, null, at)
    case 'timedOut': {
      const message = `The attempt took longer than its startToCloseTimeout of ${describeDuration(run.policy.startToClose)}.`
      return fail(uow, run, { error: { type: 'START_TO_CLOSE', message }, retryable: true }, 'START_TO_CLOSE', at)
    }
    case 'lost': {
      const message =
        'The server or worker that carried out the attempt stopped, or lost its lease, before it had a result.'
      return fail(uow, run, { error: { type: 'WORKER_LOST', message }, retryable: true }, 'WORKER_LOST', at)
    }
    case 'cancelled':
      return endRun(uow, run, 'CANCELLED', { message: 'Its worker gave it up as cancelled.', at })
    case 'noNewCommits':
      endRun(uow, run, 'SKIPPED', { reason: 'NO_NEW_COMMITS', message: outcome.message, at })
      return unadmit(uow, run)
    case 'handedOver':
      return handOver(uow, run, outcome)
  }
}

function succeed(uow: UnitOfWork, run: OpenRun, { output, notification }: Success, at: number): void {
  const { row, definition } = run
  if (row.commitSha !== null) {
    const { state } = uow.activityOf(run)
    state.commits = { ...state.commits, [commitKeyOf(run)]: row.commitSha }
  }
  if (notification) addNotification(uow, { usernames: [ownerOf(definition)] }, notification, row.id)
  endRun(uow, run, 'SUCCEEDED', { output, at })
}

function awaitChildren(uow: UnitOfWork, run: OpenRun, { inputs }: Children): void {
  unhold(run.row)
  run.row.plan = inputs ? { open: 0 } : { open: 0, begun: [], done: [] }
  if (inputs) uow.pending.fanningOut.push({ run, inputs })
  else uow.pending.advancing.add(run)
}

function fail(
  uow: UnitOfWork,
  run: OpenRun,
  failure: { error: RunError; retryable: boolean; retryAfter?: number },
  reason: RunReason | null,
  at: number,
): void {
  const { row, policy } = run
  const { error } = failure
  if (at >= closesAt(run))
    return endRun(uow, run, 'TIMED_OUT', { reason: 'SCHEDULE_TO_CLOSE', error: closeTimeout(run), at })
  const backoff = backoffAfter(policy, row.attempt, failure)
  if (backoff === null)
    return endRun(uow, run, reason === 'START_TO_CLOSE' ? 'TIMED_OUT' : 'FAILED', { reason, error, at })
  const { id: runId, activityId, attempt: number, attemptStartedAt, serverId } = row
  uow.added.attempts.push({ runId, activityId, number, startedAt: attemptStartedAt!, finishedAt: at, error })
  unhold(row)
  if (reason !== 'WORKER_LOST' && backoff <= policy.localRetryThreshold && !run.route.ratedEndpoint)
    row.serverId = serverId
  Object.assign(row, {
    status: 'RETRYING',
    reason,
    message: error.message,
    error,
    attemptStartedAt: null,
    readyAt: at + backoff,
  })
  announceRun(uow, run, 'RETRYING', at)
}

/** A change that found nothing new was no firing: it gives back its count and its quota. */
function unadmit(uow: UnitOfWork, run: OpenRun): void {
  const { id, parentId, cause } = run.row
  if (parentId !== null) return
  uow.pending.unreserved.push(id)
  if (!isCounted(cause)) return
  const activity = uow.activityOf(run)
  activity.state.runCount -= 1
  revive(uow, activity)
}

function handOver(uow: UnitOfWork, { row }: OpenRun, { queue, input }: Extract<Outcome, { kind: 'handedOver' }>): void {
  unhold(row)
  Object.assign(row, { status: 'QUEUED', attempt: row.attempt - 1, attemptStartedAt: null, readyAt: uow.now })
  row.queue = queue
  replaceInput(row, input)
}

/** Takes back a run whose holder is gone. One that had not begun is queued again at no cost. */
export function recover(uow: UnitOfWork, run: OpenRun): void {
  const { row } = run
  if (row.status === 'RUNNING' || row.status === 'CANCELLING') endAttempt(uow, run, { kind: 'lost' }, uow.now)
  else row.serverId = null
}
