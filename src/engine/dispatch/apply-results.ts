// What a holder's reports do to its runs.
import { isDeepStrictEqual } from 'node:util'
import { tables } from '../../db/bulk/tables.js'
import { endAttempt, recordLog, recordProgress, recover, startAttempt } from '../runs/attempts.js'
import { fillIn, isLean } from '../unit-of-work/documents.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import type { HeldRun, Report } from './held-run.js'

export type Entry = readonly [held: HeldRun, report: Report]

/** A firing this near may change the state before the write arrives. */
const SOON = 1000

/**
 * A success that touches nothing but its run and its activity's state, which is unlikely to have changed since the
 * take. It is written from this server's copies of both, with nothing read first.
 */
export function isPlainSuccess([{ run, state }, { end, verify }]: Entry, now: number): boolean {
  const { cause, parentId, revision } = run.row
  if (end?.outcome.kind !== 'succeeded' || verify || state?.activeRuns !== 1 || state.revision !== revision)
    return false
  const isAlone = parentId === null && !run.definition.notify && run.target.type !== 'WORKFLOW'
  return isAlone && (cause === 'SCHEDULE' || cause === 'CATCH_UP') && (state.nextRunAt ?? Infinity) > now + SOON
}

/** Sorts `entries`: the write is what takes the activities' locks. */
export function applyPlainSuccesses(uow: UnitOfWork, entries: Entry[]): OpenRun[] {
  entries.sort(([a], [b]) => (a.state!.id < b.state!.id ? -1 : 1))
  return entries.map(([held, report]) => {
    uow.openActivity(tables.state.copy(held.state!), held.state!, held.run.revised)
    const run = uow.open(held.run.reopened())
    applyReport(uow, run, held, report)
    return run
  })
}

/** Returns each run as it will be, or null if it is gone. With `reread`, no copy is trusted. */
export async function applyReports(uow: UnitOfWork, entries: Entry[], reread: boolean): Promise<(OpenRun | null)[]> {
  const known = new Map(entries.map(([{ run }]) => [run.row.activityId, run]))
  await uow.lockActivities(known.keys(), known)
  const doubted = entries.filter(
    ([held, report]) => reread || report.verify || !uow.activities.has(held.run.row.activityId),
  )
  if (doubted.length > 0) await uow.lockRunsWhere('id = any($1::uuid[])', [doubted.map(([held]) => held.id)])
  const read = new Set(doubted)
  return entries.map((entry) => {
    const [held, report] = entry
    const run = read.has(entry) ? uow.runs.get(held.id) : uow.open(held.run.reopened())
    if (run?.row.serverId === uow.runtime.serverId && run.row.fencingToken === held.run.row.fencingToken) {
      if (isLean(run.row)) fillIn(run, held.run.row.given)
      applyReport(uow, run, held, report)
    }
    return run ?? null
  })
}

function applyReport(
  uow: UnitOfWork,
  run: OpenRun,
  held: HeldRun,
  { start, log, progress, commitSha, end, handBack }: Report,
): void {
  const { row } = run
  if (start && row.attempt < start.number) startAttempt(uow, run, start.number, start.at)
  if (commitSha !== undefined) row.commitSha = commitSha
  if (log && row.logBytes === held.run.row.logBytes) recordLog(uow, run, log)
  const isWritten = row.version !== held.run.row.version && isDeepStrictEqual(row.progress, progress)
  if (progress !== undefined && !isWritten) recordProgress(uow, run, progress)
  if (end && row.attempt === end.number && row.attemptStartedAt !== null) endAttempt(uow, run, end.outcome, end.at)
  if (handBack && row.serverId !== null) {
    run.handedBack = true
    recover(uow, run)
  }
}
