import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import { fromMillis } from '../../db/table.js'
import type { ScheduledActivityOrder } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import { isInRange } from '../../model/instant-range.js'
import { storable } from '../../model/text.js'
import type { App } from '../app.js'
import { LivePage, selectWithPosition } from '../live-page.js'
import { isIdKey, type Keyset, type PageArgs, readPageRequest } from '../paging.js'
import { allOf, type Bind, count } from '../select.js'
import { type ActivityFilter, type ActivityFilterInput, filterSql, readActivityFilter } from './filter.js'
import { seesActivitySql, VIEW_COLUMNS, VIEW_TABLES, viewOf, type ViewRow } from './read.js'

type Key = [sortedOn: string | number | null, id: string]

interface Order extends Keyset<Key> {
  keyOf(view: ActivityView): Key
  /** The stretches that follow a key, in order. Each is one range of an index. */
  stretches(after: Key | undefined, filter: ActivityFilter, bind: Bind): { where?: string; orderBy: string }[]
}

const keyWith =
  (isSortedOn: (value: unknown) => boolean) =>
  (key: unknown): key is Key =>
    Array.isArray(key) && isSortedOn(key[0]) && isIdKey(key[1])

const isInstant = (value: unknown) => typeof value === 'number' && Number.isInteger(value) && isInRange(value)

// Both tables get the bound, or a merge join would read one of them from its very end.
const idsPast = (operator: '<' | '>', id: string) => `a.id ${operator} ${id} and s.id ${operator} ${id}`

const SORTED_NAME = "lower(coalesce(a.name, a.key, ''))"

const ORDERS: Record<ScheduledActivityOrder, Order> = {
  NEWEST: {
    name: 'newest',
    isKey: keyWith((value) => value === null),
    keyOf: ({ activity }) => [null, activity.id],
    stretches: (after, _filter, bind) => [{ where: after && idsPast('<', bind(after[1])), orderBy: 'a.id desc' }],
  },
  NAME: {
    name: 'name',
    isKey: keyWith((value) => typeof value === 'string' && storable(value) === value),
    keyOf: ({ activity }) => [activity.name ?? activity.key ?? '', activity.id],
    stretches: (after, _filter, bind) => [
      {
        where: after && `(${SORTED_NAME}, a.id) > (lower(${bind(after[0])} collate "C"), ${bind(after[1])})`,
        orderBy: `${SORTED_NAME}, a.id`,
      },
    ],
  },
  NEXT_RUN: {
    name: 'nextRun',
    isKey: keyWith((value) => value === null || isInstant(value)),
    keyOf: ({ activity, state }) => [state.nextRunAt, activity.id],
    stretches(after, filter, bind) {
      const idle = { where: 's.next_run_at is null', orderBy: 's.id' }
      if (after?.[0] === null) return [{ ...idle, where: allOf(idle.where, idsPast('>', bind(after[1]))) }]
      const later = after && `(s.next_run_at, s.id) > (${fromMillis(bind(after[0]))}, ${bind(after[1])})`
      // A disabled activity is due only while it waits to be enabled again, and those have an index of their own.
      const paused = filter.enabled === false && 's.review_at is not null'
      return [{ where: allOf('s.next_run_at is not null', paused, later), orderBy: 's.next_run_at, s.id' }, idle]
    },
  },
}

export type ListActivitiesArgs = PageArgs & Optional<{ filter: ActivityFilterInput; orderBy: ScheduledActivityOrder }>

export async function listActivities(app: App, caller: Caller, args: ListActivitiesArgs) {
  permit(caller, 'scheduledActivities')
  const filter = readActivityFilter(args.filter)
  const order = ORDERS[args.orderBy ?? 'NEWEST']
  const request = readPageRequest(args, order)
  const matching = (bind: Bind) => allOf(seesActivitySql(caller, bind), filterSql(filter, bind))

  const { rows, position } = await selectWithPosition<ViewRow>(app, (bind) => {
    const [condition, limit] = [matching(bind), `limit ${request.size + 1}`]
    const stretches = order
      .stretches(request.after, filter, bind)
      .map(
        ({ where, orderBy }) =>
          `select ${VIEW_COLUMNS} from ${VIEW_TABLES} where ${allOf(condition, where)} order by ${orderBy} ${limit}`,
      )
    return stretches.length === 1 ? stretches[0]! : `(${stretches.join(') union all (')}) ${limit}`
  })
  const counted = filter.enabled === undefined ? 'activity a' : VIEW_TABLES
  return new LivePage(request, rows.map(viewOf), order.keyOf, {
    app,
    position,
    count: () => count(app.db, (bind) => `from ${counted} where ${matching(bind)}`),
  })
}
