import type { ActiveRun, Run } from '../../db/entities/run.js'
import { lineageAfter } from '../../model/lineage.js'

/** What a new run takes from the one that it retries. */
export interface Retried {
  earlier: Pick<Run, 'id' | 'cause' | 'lineage' | 'workflowVersion' | 'commitSha'>
  isSameTarget: boolean
  /** It started steps, or fanned out. */
  hasChildren: boolean
}

export function inherit(row: ActiveRun, retried: Retried): void {
  const { earlier } = retried
  row.retryOf = earlier.id
  row.lineage = lineageAfter(earlier, retried)
  if (!retried.isSameTarget) return
  row.workflowVersion = earlier.workflowVersion
  row.commitSha = earlier.commitSha
}
