// A run whose attempt gave a wait, such as a sleep, lies in the database until the wait expires or is ended.
import type { WaitEnd } from '../../model/outcome.js'
import type { Waiting } from '../../targets/contract.js'
import { kindOf } from '../../targets/index.js'
import { RUNS_PER_READ } from '../unit-of-work/documents.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { endRun, unhold } from './end-run.js'
import { addNotification } from './notifications.js'

const rulesOf = ({ target }: OpenRun) => kindOf(target).wait!

export function beginWait(uow: UnitOfWork, run: OpenRun): void {
  unhold(run.row)
  run.row.queue = null
  uow.pending.waits.add(run)
}

export const expiresAt = (run: OpenRun) => run.row.attemptStartedAt! + rulesOf(run).duration(run.target)

/** Ends a locked run's wait. False if it does not wait, so that of two answers only the first counts. */
export function endWait(uow: UnitOfWork, run: OpenRun, { status, ...ending }: WaitEnd): boolean {
  if (!run.isWaiting) return false
  endRun(uow, run, status, ending)
  return true
}

export const expireWait = (uow: UnitOfWork, run: OpenRun): void =>
  void endWait(uow, run, rulesOf(run).expire(run.target))

/** Tells each kind of its waits that have begun or ended. */
export async function reportWaits(uow: UnitOfWork, runs: OpenRun[]): Promise<void> {
  const context = { sql: uow.tx, configCache: uow.configCache, now: uow.now }
  for (const rules of new Set(runs.map(rulesOf))) {
    const own = runs.filter((run) => rulesOf(run) === rules)
    const ended = own.filter((run) => !run.isActive).map(({ row }) => row.id)
    if (ended.length > 0) await rules.ended?.(ended, context)
    const begun = own.filter((run) => run.isActive)
    while (rules.began && begun.length > 0) {
      const some = begun.splice(0, RUNS_PER_READ)
      await uow.documents.read(some)
      await rules.began(
        some.map((run) => waitingOf(uow, run)),
        context,
      )
    }
  }
}

const waitingOf = (uow: UnitOfWork, run: OpenRun): Waiting => ({
  run: run.row,
  definition: run.definition,
  target: run.target,
  notify: (audience, message) => addNotification(uow, audience, message, run.row.id),
  end: (end) => void endWait(uow, run, end),
})
