import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { allOf, type Bind, count } from '../../db/select.js'
import type { ScheduledActivityOrder } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { LivePage, selectWithPosition } from '../live-page.js'
import { cutShort, type PageArgs, readPageRequest } from '../paging.js'
import { type ActivityFilter, type ActivityFilterInput, filterSql, readActivityFilter } from './filter.js'
import { type Key, type Order, ORDERS } from './orders.js'
import { seesActivitySql, VIEW_COLUMNS, VIEW_TABLES, type ViewRow, viewsOf } from './read.js'

const FEW_MATCHES = 2000
const LONGEST_WALK = 20_000

export type ListActivitiesArgs = PageArgs & Optional<{ filter: ActivityFilterInput; orderBy: ScheduledActivityOrder }>

interface Listing {
  filter: ActivityFilter
  order: Order
  after: Key | undefined
  caller: Caller
  /** What the caller sees and the filter takes. */
  matching(bind: Bind): string
  /** The tables that `matching` needs. The planner drops a left join that nothing is asked of. */
  tables: string
}

/** A page whose definitions are going to be read whole is cut short by their bytes. */
export async function listActivities(app: App, caller: Caller, args: ListActivitiesArgs, withDocuments = false) {
  permit(caller, 'scheduledActivities')
  const filter = readActivityFilter(args.filter)
  const order = ORDERS[args.orderBy ?? 'NEWEST']
  const request = readPageRequest(args, order)
  const matching = (bind: Bind) => allOf(seesActivitySql(caller, bind), filterSql(filter, bind))
  const tables = filter.enabled === undefined ? 'activity a' : 'activity_state s left join activity a using (id)'
  const listing = { filter, order, after: request.after, caller, matching, tables }

  const limit = request.size + 1
  const { rows, position } = await (isIndexed(listing)
    ? selectWithPosition<ViewRow>(app, (bind) => inOrderSql(listing, VIEW_COLUMNS, matching(bind), limit, bind))
    : search(app, listing, limit))
  const page = withDocuments
    ? cutShort(request, rows, ({ definition }) => ('large' in definition ? definition.large.bytes : 0))
    : request
  return new LivePage(page, await viewsOf(app, rows.slice(0, page.size + 1)), order.keyOf, {
    app,
    position,
    count: () => count(app.db, (bind) => `from ${tables} where ${matching(bind)}`),
  })
}

/** What a member sees is one more filter. Even where an index has it, the planner may choose to walk everybody's. */
function isIndexed({ filter, order, caller }: Listing): boolean {
  if (!caller.isAdmin) return false
  const served: string[] = ['includeDeleted', 'enabled', 'key', ...order.indexed]
  return Object.entries(filter).every(([name, value]) => value === undefined || served.includes(name))
}

function inOrderSql({ filter, order, after }: Listing, columns: string, condition: string, limit: number, bind: Bind) {
  const stretches = order
    .stretches(after, filter, bind)
    .map(
      ({ where, orderBy = order.orderBy }) =>
        `select ${columns} from ${VIEW_TABLES} where ${allOf(condition, where)} order by ${orderBy} limit ${limit}`,
    )
  return stretches.length === 1 ? stretches[0]! : `(${stretches.join(') union all (')}) limit ${limit}`
}

/**
 * Sorts the matches if they are few, and else walks along the order until it has enough, or has gone too far. The
 * planner takes matches to be spread evenly, so it would walk a million rows to the names that begin with a word, or
 * to a project that was set up long ago.
 */
async function search(app: App, listing: Listing, limit: number) {
  const { filter, order, after, caller, matching, tables } = listing
  const read = (ids: (bind: Bind) => string) =>
    selectWithPosition<ViewRow>(
      app,
      (bind) =>
        `select ${VIEW_COLUMNS} from ${VIEW_TABLES} where a.id = any(array(${ids(bind)})) order by ${order.orderBy}`,
    )
  const sort = (among?: string[]) =>
    read((bind) => {
      const following = order.stretches(after, filter, bind).map(({ where }) => allOf(where))
      // `is true` hides a condition from the indexes, which would gather everybody's matches to choose among these few.
      const matches = among ? `a.id = any(${bind(among)}::uuid[]) and (${matching(bind)}) is true` : matching(bind)
      const condition = allOf(matches, `(${following.join(' or ')})`)
      // The first key is the same for all, but the planner cannot know that. No index has it, so it does not walk.
      return `select a.id from activity a left join activity_state s using (id)
        where ${condition} order by a.node_path = '', ${order.orderBy} limit ${limit}`
    })

  const seen = (bind: Bind) => `activity a where ${seesActivitySql(caller, bind)}`
  const matched = (bind: Bind) => `${tables} where ${matching(bind)}`
  // A word is dear to look up among everybody's, and most members have few activities to look through.
  for (const from of filter.search && !caller.isAdmin ? [seen, matched] : [matched]) {
    const found = await selectWithPosition(app, (bind) => `select id from ${from(bind)} limit ${FEW_MATCHES}`)
    if (found.rows.length >= FEW_MATCHES) continue
    // With the earlier position, so that a subscriber hears of what has come to match in between.
    return { ...(await sort(found.rows.map(({ id }) => id))), position: found.position }
  }
  const walked = await read((bind) => {
    const walk = inOrderSql(listing, `a.id, ${matching(bind)} as matches`, 'true', LONGEST_WALK, bind)
    return `select id from (${walk}) walk where matches limit ${limit}`
  })
  return walked.rows.length === limit ? walked : sort()
}
