// A run whose attempt gave a wait, such as a sleep, lies in the database until the wait expires or is ended.
import { tables } from '../../db/bulk/tables.js'
import type { WaitEnd } from '../../model/outcome.js'
import type { WaitContext, Waiting } from '../../targets/contract.js'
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
  run.row.message = rulesOf(run).describe?.(run.target) ?? null
  uow.pending.waits.add(run)
}

export const expiresAt = (run: OpenRun) => run.row.attemptStartedAt! + rulesOf(run).duration(run.target)

/** Ends a locked run's wait. False if it does not wait, so that of two answers only the first counts. */
export function endWait(uow: UnitOfWork, run: OpenRun, { status, ...ending }: WaitEnd): boolean {
  if (!run.isWaiting) return false
  endRun(uow, run, status, ending)
  return true
}

const contextOf = ({ tx, configCache, credentials, runtime, now }: UnitOfWork): WaitContext => ({
  sql: tx,
  configCache,
  credentials,
  publicUrl: runtime.settings.publicUrl,
  now,
})

const waitingOf = (uow: UnitOfWork, run: OpenRun): Waiting => ({
  run: run.row,
  definition: run.definition,
  target: run.target,
  expiresAt: expiresAt(run),
  notify: (audience, message) => addNotification(uow, { ...audience, orElseAdmins: true }, message, run.row.id),
  end(end) {
    if (endWait(uow, run, end)) uow.documents.count(run.row.output)
  },
})

function byRules(runs: OpenRun[]) {
  return [...new Set(runs.map(rulesOf))].map((rules) => ({ rules, own: runs.filter((run) => rulesOf(run) === rules) }))
}

/** Takes from `runs` as many as may be read at once. */
async function takeSome(uow: UnitOfWork, runs: OpenRun[]): Promise<Waiting[]> {
  const some = runs.splice(0, RUNS_PER_READ)
  await uow.documents.read(some)
  return some.map((run) => waitingOf(uow, run))
}

/** Tells each kind of its waits that have begun or ended. */
export async function reportWaits(uow: UnitOfWork, runs: OpenRun[]): Promise<void> {
  const context = contextOf(uow)
  for (const { rules, own } of byRules(runs)) {
    const ended = own.filter((run) => !run.isActive).map(({ row }) => row.id)
    if (ended.length > 0) await rules.ended?.(ended, context)
    const begun = own.filter((run) => run.isActive)
    if (rules.check && begun.length > 0) {
      const checks = begun.map(({ row }) => ({ arrival: 0, runId: row.id, activityId: row.activityId }))
      tables.waitCheck.insert(uow.tx, checks)
      uow.afterCommit(() => uow.runtime.engine.wake('waits'))
    }
    while (rules.began && begun.length > 0) await rules.began(await takeSome(uow, begun), context)
  }
}

/** Has each kind end those whose wait is over. Returns the runs for which the unit of work had no room. */
export async function checkWaits(uow: UnitOfWork, runs: OpenRun[]): Promise<Set<OpenRun>> {
  const left: OpenRun[] = []
  for (const { rules, own } of byRules(runs.filter((run) => run.isWaiting))) {
    if (!rules.check) continue
    while (own.length > 0 && !uow.isFull) await rules.check(await takeSome(uow, own), contextOf(uow))
    left.push(...own)
  }
  return new Set(left)
}

/** What came in time counts, even if no server was there to pass it on. */
export async function expireWaits(uow: UnitOfWork, runs: OpenRun[]): Promise<void> {
  const left = await checkWaits(uow, runs)
  for (const run of runs) if (!left.has(run)) endWait(uow, run, rulesOf(run).expire(run.target))
}
