// What a holder's reports do to its runs.
import { isDeepStrictEqual } from 'node:util'
import { tables } from '../../db/bulk/tables.js'
import type { Run } from '../../db/entities/run.js'
import type { RunStatus } from '../../model/enums.js'
import { endAttempt, recordLog, recordProgress, recover, startAttempt } from '../runs/attempts.js'
import { fillIn, isLean } from '../unit-of-work/documents.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import type { HeldRun, Report } from './held-run.js'

export type Entry = readonly [held: HeldRun, report: Report]

/** A run's row after a report, or how it has ended if it is no longer among the active ones, or null if it is gone. */
export type Found = OpenRun | RunStatus | null

/** A firing this near may lock the activity before the write arrives. */
const SOON = 1000

/**
 * Whether the report is about an activity's sole run or a workflow's only open step, and so needs no lock unless somebody
 * has changed those since. A commit that succeeds is kept in the activity's state, of which a step has no copy.
 */
export function needsNoLock([{ id, state, parent, run }, { verify, commitSha }]: Entry, now: number): boolean {
  if (verify) return false
  if (parent) return (commitSha ?? run.row.commitSha) === null
  return state?.soleRunId === id && (state.nextRunAt ?? Infinity) > now + SOON
}

/** Writes from this server's copies, with nothing read first. Sorts `entries`, since the write takes the rows' locks. */
export function applyToCopies(uow: UnitOfWork, entries: Entry[]): Found[] {
  // The writes take the locks, so they go in the order in which activities are locked.
  entries.sort(([a], [b]) => (a.run.row.activityId < b.run.row.activityId ? -1 : 1))
  return entries.map(([held, report]) => {
    if (held.parent) uow.open(held.parent.reopened())
    else uow.openActivity(tables.state.copy(held.state!), held.state!, held.run.revised)
    const run = uow.open(held.run.reopened())
    applyReport(uow, run, held, report)
    return run
  })
}

export async function applyUnderLock(uow: UnitOfWork, entries: Entry[]): Promise<Found[]> {
  for (const [held] of entries) held.state = held.parent = undefined
  const known = new Map(entries.map(([{ run }]) => [run.row.activityId, run]))
  await uow.lockActivities(known.keys(), known)
  const absent = () => entries.map(([{ id }]) => id).filter((id) => !uow.runs.has(id))
  // A child's end is counted by its parent.
  const parentIds = entries.flatMap(([{ run }, { end }]) => (end && run.row.parentId) ?? [])
  if (absent().length > 0) await uow.lockRunsById([...absent(), ...new Set(parentIds)])
  const endings = await endingsOf(uow, absent())
  return entries.map(([held, report]) => {
    const run = uow.runs.get(held.id)
    if (run?.row.serverId === uow.runtime.serverId && run.row.fencingToken === held.run.row.fencingToken) {
      if (isLean(run.row)) fillIn(run, held.run.row.given)
      applyReport(uow, run, held, report)
    }
    return run ?? endings.get(held.id) ?? null
  })
}

async function endingsOf({ tx }: UnitOfWork, ids: string[]): Promise<Map<string, RunStatus>> {
  if (ids.length === 0) return new Map()
  const text = 'select id, status from run_history where id = any($1::uuid[])'
  return new Map((await tx.query<Pick<Run, 'id' | 'status'>>(text, [ids])).map(({ id, status }) => [id, status]))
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
  const isWritten = run.saved!.version !== held.run.row.version && isDeepStrictEqual(row.progress, progress)
  if (progress !== undefined && !isWritten) recordProgress(uow, run, progress)
  if (end && row.attempt === end.number && row.attemptStartedAt !== null) endAttempt(uow, run, end.outcome, end.at)
  if (handBack && row.serverId !== null) {
    run.handedBack = true
    recover(uow, run)
  }
}
