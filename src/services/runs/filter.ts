import { fromMillis } from '../../db/bulk/table.js'
import { lowestIdAt } from '../../db/ids.js'
import { allOf, type Bind, underSql } from '../../db/select.js'
import type { RunCause, RunStatus } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import { readNodePath } from '../../model/node-path.js'
import { invalid } from '../../model/refusal.js'
import { instant } from '../../model/text.js'
import { readId } from '../ids.js'

export type RunFilter = Optional<{
  scheduledActivityId: string
  underNodePath: string
  statuses: RunStatus[]
  cause: RunCause
  scheduledFrom: number
  scheduledTo: number
}>

/** How far the time in a run's id may be from its firing, which can be prepared ahead of its instant. */
export const ID_SLACK = 60_000

export function readRunFilter(input: RunFilter | null | undefined): RunFilter {
  const { scheduledActivityId, underNodePath, statuses, cause, scheduledFrom, scheduledTo } = input ?? {}
  if (scheduledFrom != null && scheduledTo != null && scheduledTo < scheduledFrom) {
    throw invalid(
      ['filter', 'scheduledTo'],
      `${instant(scheduledTo)} is before scheduledFrom, ${instant(scheduledFrom)}. Swap them.`,
    )
  }
  return {
    scheduledActivityId: scheduledActivityId?.trim() && readId(scheduledActivityId, ['filter', 'scheduledActivityId']),
    underNodePath: underNodePath?.trim() && readNodePath(underNodePath, ['filter', 'underNodePath']),
    statuses: statuses?.length ? [...new Set(statuses)] : null,
    cause,
    scheduledFrom,
    scheduledTo,
  }
}

/** A condition on a run `r` that takes top-level runs alone. */
export function runFilterSql(filter: RunFilter, bind: Bind): string {
  const { scheduledActivityId, underNodePath, statuses, cause, scheduledFrom, scheduledTo } = filter
  return allOf(
    'r.parent_id is null',
    scheduledActivityId && `r.activity_id = ${bind(scheduledActivityId)}`,
    // By way of the activities, which are indexed by node. An activity never moves.
    underNodePath && `r.activity_id in (select id from activity where ${underSql('node_path', underNodePath, bind)})`,
    statuses && `(${statuses.map((status) => `r.status = ${bind(status)}`).join(' or ')})`,
    cause && `r.cause = ${bind(cause)}`,
    scheduledFrom != null && `r.scheduled_at >= ${fromMillis(bind(scheduledFrom))}`,
    // No run is fired before its time, so the search can stop there.
    scheduledFrom != null && `r.id >= ${bind(lowestIdAt(scheduledFrom - ID_SLACK))}`,
    scheduledTo != null && `r.scheduled_at <= ${fromMillis(bind(scheduledTo))}`,
  )
}
