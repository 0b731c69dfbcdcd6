import type { Caller } from '../../access/caller.js'
import { PastAttempt } from '../../db/entities/run.js'
import type { RunError } from '../../model/outcome.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import type { RunSummary } from './summary.js'

export interface Attempt {
  number: number
  startedAt: number
  finishedAt: number | null
  error: RunError | null
}

/** For each run its attempts, oldest first. The runs are ones that the caller has been given. */
export async function readAttempts(app: App, _caller: Caller, runs: readonly RunSummary[]): Promise<Attempt[][]> {
  const retried = runs.filter((run) => run.attempt > (run.attemptStartedAt === null ? 0 : 1)).map((run) => run.id)
  const past =
    retried.length === 0
      ? []
      : await app.db.em.find(PastAttempt, { runId: retried }, { orderBy: { number: 'asc' }, disableIdentityMap: true })
  const ids = runs.map((run) => run.id)
  return groupedBy(ids, past, (attempt) => attempt.runId).map((attempts, index) => {
    const { attempt: number, attemptStartedAt: startedAt, finishedAt, error } = runs[index]!
    // The run was read first, and may have been retried since: its attempts are told as they stood then.
    if (startedAt === null) return attempts.filter((attempt) => attempt.number <= number)
    const last = { number, startedAt, finishedAt, error: finishedAt === null ? null : error }
    return [...attempts.filter((attempt) => attempt.number < number), last]
  })
}
