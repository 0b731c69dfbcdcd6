// Finds the newest runs that match a filter without reading the rest of the history. The planner cannot be left to it:
// it takes every activity to have the average history, and a run's time to have no bearing on its id.
import type { Caller } from '../../access/caller.js'
import { fromMillis } from '../../db/bulk/table.js'
import { lowestIdAt } from '../../db/ids.js'
import { ACTIVE, historyOf, type RunTable } from '../../db/run-tables.js'
import { allOf, type Bind, select, underSql } from '../../db/select.js'
import type { Sql } from '../../db/sql.js'
import { ACTIVE_STATUSES } from '../../model/enums.js'
import { seesActivitySql } from '../activities/read.js'
import type { App } from '../app.js'
import { ID_SLACK, type RunFilter, runFilterSql } from './filter.js'
import { seesRunSql } from './read.js'
import { SUMMARY_COLUMNS } from './summary.js'

const FEW_ACTIVITIES = 1000

/** The condition of the index `run_history_late`. Every other run was fired within `PROMPT` of its time. */
const IS_LATE = "fired_at - scheduled_at > interval '10 seconds' and parent_id is null"
const PROMPT = 11_000

/** The activities whose runs the caller asks for and sees, if they are few. */
export async function fewActivities(sql: Sql, caller: Caller, filter: RunFilter): Promise<string[] | undefined> {
  const { scheduledActivityId, underNodePath } = filter
  if (caller.isAdmin && !underNodePath) return scheduledActivityId ? [scheduledActivityId] : undefined
  const rows = await select<{ id: string }>(sql, (bind) => {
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

/** A condition on a run `r`: the caller asks for it, and sees it. */
export const matchingSql = (
  { caller, filter, few }: Omit<RunSearch, 'after' | 'limit'>,
  table: RunTable,
  bind: Bind,
) =>
  few
    ? allOf(`r.activity_id = any(${bind(few)}::uuid[])`, runFilterSql({ ...filter, underNodePath: null }, table, bind))
    : allOf(seesRunSql(caller, bind), runFilterSql(filter, table, bind))

/** A page of the active runs and one of the history, merged. */
export function newestRunsSql(app: App, search: RunSearch, bind: Bind): string {
  const parts = [
    newestWhere(ACTIVE, search, bind, matchingSql(search, ACTIVE, bind)),
    ...historyParts(historyOf(app.configCache), search, bind),
  ]
  return `select * from ((${parts.join(') union all (')})) r order by id desc limit ${search.limit}`
}

const newestWhere = (table: RunTable, { after, limit }: RunSearch, bind: Bind, condition: string) =>
  `select ${SUMMARY_COLUMNS} from ${table.from} r
   where ${allOf(condition, after && `r.id < ${bind(after)}`)} order by r.id desc limit ${limit}`

/** Each is one range of an index. */
function historyParts(table: RunTable, search: RunSearch, bind: Bind): string[] {
  const { filter, few, limit } = search
  const ended = filter.statuses?.filter((status) => !ACTIVE_STATUSES.includes(status))
  if (ended?.length === 0) return []
  const bound = filter.scheduledTo != null && bind(lowestIdAt(filter.scheduledTo + PROMPT + ID_SLACK))

  function inOrder(statuses: RunFilter['statuses']): string {
    const isPrompt = bound && `r.id < ${bound}`
    // Each of Citus's shards holds only some of the few, which it reads in one scan.
    if (!few || table.isDistributed)
      return newestWhere(
        table,
        search,
        bind,
        allOf(matchingSql({ ...search, filter: { ...filter, statuses } }, table, bind), isPrompt),
      )
    const own = allOf(
      runFilterSql({ ...filter, statuses, scheduledActivityId: null, underNodePath: null }, table, bind),
      isPrompt,
    )
    // By their ids first, so that only the page's own rows are read from the table.
    const ids = `select r.id from unnest(${bind(few)}::uuid[]) owner(id), lateral (
        select id from (${newestWhere(table, search, bind, `r.activity_id = owner.id and ${own}`)}) r
      ) r order by r.id desc limit ${limit}`
    return `select ${SUMMARY_COLUMNS} from ${table.from} r where r.id = any(array(${ids}))`
  }

  const parts = (ended?.map((status) => [status]) ?? [null]).map(inOrder)
  if (!bound) return parts
  const late = `select id from run_history where ${IS_LATE} and id >= ${bound} and scheduled_at <= ${fromMillis(bind(filter.scheduledTo))}`
  return [
    ...parts,
    newestWhere(table, search, bind, `r.id = any(array(${late})) and ${matchingSql(search, table, bind)}`),
  ]
}
