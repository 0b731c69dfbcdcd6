// What a retry knows of the runs before it. The child runs of a retry have one too, where they repeat an earlier child.
import type { RunCause } from './enums.js'

export interface Lineage {
  /** The run that was no retry. */
  originalRunId: string
  originalCause: RunCause
  /** The latest of the runs before it that started steps or fanned out, newest first. */
  parents?: string[]
  /** Absent if the target has changed since the run that it retries. Else how many of `parents` had the same one. */
  kept?: number
}

interface Descended {
  id: string
  cause: RunCause
  lineage: Lineage | null
}

/** A retry copies the steps that it keeps, so older runs matter only where one was stopped before it had. */
const MOST_PARENTS = 20

/** The same for a run and all its retries. */
export const originalRunIdOf = ({ id, lineage }: Descended): string => lineage?.originalRunId ?? id

export const originalCauseOf = ({ cause, lineage }: Descended): RunCause => lineage?.originalCause ?? cause

/** The same of a run in SQL. */
export const ORIGINAL_CAUSE = "coalesce(lineage ->> 'originalCause', cause)"

/** Somebody asked for these runs, where the others came due. */
export const ASKED_FOR: readonly RunCause[] = ['MANUAL', 'BACKFILL', 'RETRY']

const TIMED: RunCause[] = ['SCHEDULE', 'CATCH_UP', 'BACKFILL']

/** Whether a run stands for occurrences of its activity's schedule. */
export const isTimed = (run: Descended) => TIMED.includes(originalCauseOf(run))

export const IS_TIMED = `${ORIGINAL_CAUSE} in ('${TIMED.join("', '")}')`

/** The runs whose children's results still hold, newest first. */
export const keptParentsOf = ({ lineage }: Descended): string[] => lineage?.parents?.slice(0, lineage.kept ?? 0) ?? []

/** The lineage of a retry of `earlier`. */
export function lineageAfter(earlier: Descended, facts: { isSameTarget: boolean; hasChildren: boolean }): Lineage {
  const own = facts.hasChildren ? [earlier.id] : []
  const parents = [...own, ...(earlier.lineage?.parents ?? [])].slice(0, MOST_PARENTS)
  const lineage: Lineage = { originalRunId: originalRunIdOf(earlier), originalCause: originalCauseOf(earlier) }
  if (parents.length > 0) lineage.parents = parents
  if (facts.isSameTarget) lineage.kept = Math.min(own.length + (earlier.lineage?.kept ?? 0), MOST_PARENTS)
  return lineage
}
