// Finds the newest runs that match a filter without reading the rest of the history. The planner cannot be left to it:
// it takes every activity to have the average history, and a run's time to have no bearing on its id.
import type { Caller } from '../../access/caller.js'
import { fromMillis } from '../../db/bulk/table.js'
import { lowestIdAt } from '../../db/ids.js'
import { ACTIVE_STATUSES } from '../../model/enums.js'
import { seesActivitySql } from '../activities/read.js'
import type { App } from '../app.js'
import { allOf, type Bind, select, underSql } from '../select.js'
import { ID_SLACK, type RunFilter, runFilterSql } from './filter.js'
import { seesRunSql } from './read.js'

const FEW_ACTIVITIES = 1000

/** The condition of the index `run_late`. Every other run was fired within `PROMPT` of its time. */
const IS_LATE = "fired_at - scheduled_at > interval '10 seconds' and parent_id is null"
const PROMPT = 11_000

/** The activities whose runs the caller asks for and sees, if they are few. */
export async function fewActivities(app: App, caller: Caller, filter: RunFilter): Promise<string[] | undefined> {
  const { scheduledActivityId, underNodePath } = filter
  if (caller.isAdmin && !underNodePath) return scheduledActivityId ? [scheduledActivityId] : undefined
  const rows = await select<{ id: string }>(app.db, (bind) => {
    const condition = allOf(
      seesActivitySql(caller, bind),
      scheduledActivityId && `a.id = ${bind(scheduledActivityId)}`,
      underNodePath && underSql('a.node_path', underNodePath, bind),
    )
    return `select id from activity a where ${condition} limit ${FEW_ACTIVITIES + 1}`
  })
  return rows.length > FEW_ACTIVITIES ? undefined : rows.map(({ id }) => id)
}

export interface RunSearch {
  caller: Caller
  filter: RunFilter
  /** What `fewActivities` gave. */
  few: string[] | undefined
  after: string | undefined
  limit: number
}

/** A statement that gives their ids. It merges parts, each of which is one range of an index. */
export function newestRunIdsSql({ caller, filter, few, after, limit }: RunSearch, bind: Bind): string {
  const { scheduledActivityId: _, underNodePath, statuses, ...narrowing } = filter
  const newest = `order by r.id desc limit ${limit}`
  const owners = few && `${bind(few)}::uuid[]`
  const inScope = () =>
    owners ? `r.activity_id = any(${owners})` : allOf(seesRunSql(caller, bind), runFilterSql({ underNodePath }, bind))
  const matching = (some: RunFilter['statuses']) =>
    allOf(runFilterSql({ ...narrowing, statuses: some }, bind), after && `r.id < ${bind(after)}`)

  const inOrder = (condition: string) =>
    owners
      ? `select r.id from unnest(${owners}) owner(id),
         lateral (select r.id from run r where r.activity_id = owner.id and ${condition} ${newest}) r`
      : `select r.id from run r where ${condition} and ${inScope()} ${newest}`
  const allOfThem = (condition: string) => `select r.id from run r where ${condition} and ${inScope()} offset 0`

  const active = statuses?.filter((status) => ACTIVE_STATUSES.includes(status)) ?? []
  const ended = statuses?.filter((status) => !active.includes(status))
  const parts = active.length > 0 ? [allOfThem(matching(active))] : []
  if (ended?.length !== 0) {
    const { scheduledTo } = filter
    const bound = scheduledTo != null && bind(lowestIdAt(scheduledTo + PROMPT + ID_SLACK))
    for (const some of ended?.map((status) => [status]) ?? [null])
      parts.push(inOrder(allOf(matching(some), bound && `r.id < ${bound}`)))
    if (bound) {
      const late = `select id from run where ${IS_LATE} and id >= ${bound} and scheduled_at <= ${fromMillis(bind(scheduledTo))}`
      parts.push(
        `select r.id from (${late} offset 0) late, lateral (${allOfThem(`r.id = late.id and ${matching(ended)}`)}) r`,
      )
    }
  }
  return `select r.id from ((${parts.join(') union all (')})) r ${newest}`
}
