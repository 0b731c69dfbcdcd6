// Brings back the waits of active runs that began while the clock was ahead. They count from the correction.
import { fromMillis } from '../../db/bulk/table.js'
import { signalHolder } from '../runs/cancel.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

export async function rewindRuns(uow: UnitOfWork, runs: OpenRun[]): Promise<void> {
  const { now, tx, runtime } = uow
  const active = runs.filter((run) => run.isActive)
  if (active.length === 0) return
  const isAhead = `run_id = any($1::uuid[]) and finished_at > ${fromMillis('$2')}`
  const values = [active.map(({ row }) => row.id), now]
  const failures = await tx.query<{ id: string; at: number }>(
    `select run_id as id, max(finished_at) as at from past_attempt where ${isAhead} group by run_id`,
    values,
  )
  const instant = fromMillis('$2')
  tx.defer({
    text: `update past_attempt set started_at = least(started_at, ${instant}), finished_at = ${instant} where ${isAhead}`,
    values,
  })
  const failedAt = new Map(failures.map(({ id, at }) => [id, at]))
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
