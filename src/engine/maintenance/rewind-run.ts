// Brings back the waits of active runs that began while the clock was ahead. They count from the correction.
import { PastAttempt } from '../../db/entities/run.js'
import { signalHolder } from '../runs/cancel.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

export async function rewindRuns(uow: UnitOfWork, runs: OpenRun[]): Promise<void> {
  const { now, tx, runtime } = uow
  const active = runs.filter((run) => run.isActive)
  if (active.length === 0) return
  const isAhead = { runId: active.map(({ row }) => row.id), finishedAt: { $gt: now } }
  const failures = await tx.em.find(PastAttempt, isAhead, {
    fields: ['runId', 'finishedAt'],
    orderBy: { finishedAt: 'asc' },
  })
  await tx.em.nativeUpdate(PastAttempt, { ...isAhead, startedAt: { $gt: now } }, { startedAt: now })
  await tx.em.nativeUpdate(PastAttempt, isAhead, { finishedAt: now })
  const failedAt = new Map(failures.map(({ runId, finishedAt }) => [runId, finishedAt]))
  const atMost = (at: number | null, most = now) => at && Math.min(at, most)
  for (const run of active) {
    const { row, policy } = run
    // Lists of runs go by how `firedAt` lies to the id, so it stays unless a timeout counts from it.
    if (Math.min(policy.scheduleToStart, policy.scheduleToClose) < Infinity) row.firedAt = Math.min(row.firedAt, now)
    row.startedAt = atMost(row.startedAt)
    row.attemptStartedAt = atMost(row.attemptStartedAt)
    row.leaseExpiresAt = atMost(row.leaseExpiresAt, now + runtime.settings.lease)
    if (row.status !== 'RETRYING') {
      row.readyAt = atMost(row.readyAt)
    } else if (row.readyAt !== null && failedAt.has(row.id)) {
      row.readyAt -= failedAt.get(row.id)! - now
      // Its holder waits by its own copy, so it is taken afresh.
      signalHolder(uow, run)
      row.serverId = null
    }
  }
}
