import { fromMillis } from '../../db/bulk/table.js'
import { lowestIdAt } from '../../db/ids.js'
import { ACTIVE, type RunTable } from '../../db/run-tables.js'
import { allOf, type Bind, underSql } from '../../db/select.js'
import type { RunCause, RunStatus } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import { type JsonObject, withoutBlanks } from '../../model/json.js'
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
  retried: boolean
}>

/** How far the time in a run's id may be from its firing, which can be prepared ahead of its instant. */
export const ID_SLACK = 60_000

export function readRunFilter(input: RunFilter | null | undefined): RunFilter {
  const { scheduledActivityId, underNodePath, statuses, cause, scheduledFrom, scheduledTo, retried } = input ?? {}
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
    retried,
  }
}

/** The filter's statuses, if it names any. `done` is what can be done only to runs with the `allowed` ones. */
export function statusesAmong({ statuses }: RunFilter, allowed: readonly RunStatus[], done: string) {
  const other = statuses?.find((status) => !allowed.includes(status))
  if (!other) return statuses
  throw invalid(['filter', 'statuses'], `A run that is ${other} cannot be ${done}. Name any of ${allowed.join(', ')}.`)
}

export const auditedRunFilter = ({ scheduledFrom, scheduledTo, ...rest }: RunFilter) =>
  withoutBlanks<JsonObject>({
    ...rest,
    scheduledFrom: scheduledFrom == null ? null : instant(scheduledFrom),
    scheduledTo: scheduledTo == null ? null : instant(scheduledTo),
  })

/** Citus correlates the history only with itself. It archives no retry before the run that it retries. */
function retriedSql(table: RunTable, isRetried: boolean): string {
  const existsIn = (name: string) =>
    `exists (select from ${name} n where n.retry_of = r.id and n.activity_id = r.activity_id)`
  if (table === ACTIVE) return `${isRetried ? '' : 'not '}${existsIn('active_run')}`
  if (!table.isDistributed) return `(${existsIn('active_run')} or ${existsIn('run_history')}) = ${isRetried}`
  const isActive = 'r.id = any(array(select retry_of from active_run where retry_of is not null))'
  return `(${isActive} or ${existsIn('run_history')}) = ${isRetried}`
}

/** A condition on a run `r` of the table that takes top-level runs alone. */
export function runFilterSql(filter: RunFilter, table: RunTable, bind: Bind): string {
  const { scheduledActivityId, underNodePath, statuses, cause, scheduledFrom, scheduledTo, retried } = filter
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
    retried != null && retriedSql(table, retried),
  )
}
