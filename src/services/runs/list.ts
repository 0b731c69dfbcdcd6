import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import { LivePage, selectWithPosition } from '../live-page.js'
import { DEFAULT_PAGE_SIZE, isIdKey, type Keyset, type PageArgs, readPageRequest } from '../paging.js'
import { allOf, type Bind, count, select } from '../select.js'
import { readRunFilter, type RunFilter, runFilterSql } from './filter.js'
import { fewActivities, newestRunIdsSql } from './newest.js'
import { seesRunSql } from './read.js'
import { type RunSummary, SUMMARY_COLUMNS } from './summary.js'

type RunPage = LivePage<RunSummary>

const NEWEST: Keyset<string> = { name: 'runs', isKey: isIdKey }

export async function listRuns(app: App, caller: Caller, args: PageArgs & Optional<{ filter: RunFilter }>) {
  permit(caller, 'runs')
  const filter = readRunFilter(args.filter)
  const request = readPageRequest(args, NEWEST)
  const few = await fewActivities(app, caller, filter)
  const { rows, position } = await selectWithPosition<RunSummary>(app, (bind) => {
    const ids = newestRunIdsSql({ caller, filter, few, after: request.after, limit: request.size + 1 }, bind)
    return `select ${SUMMARY_COLUMNS} from run r where r.id = any(array(${ids})) order by r.id desc`
  })
  const matching = (bind: Bind) =>
    few
      ? allOf(`r.activity_id = any(${bind(few)}::uuid[])`, runFilterSql({ ...filter, underNodePath: null }, bind))
      : allOf(seesRunSql(caller, bind), runFilterSql(filter, bind))
  return new LivePage(request, rows, (run) => run.id, {
    app,
    position,
    count: () => count(app.db, (bind) => `from run r where ${matching(bind)}`),
  })
}

/** A list of runs that hangs from each of many owners, and the index that it is read through. */
interface Nesting<Key> extends Keyset<Key> {
  keyOf: (run: RunSummary) => Key
  keyType: string
  /** A key before every run. */
  start: Key
  belongs: string
  follows: string
  orderBy: string
}

/** One page of the list that hangs from `ownerId`. */
export interface NestedPageArgs extends PageArgs {
  ownerId: string
}

export const mostRowsOf = ({ first }: NestedPageArgs) => (first ?? DEFAULT_PAGE_SIZE) + 1

/** Pages for many owners in one statement, and all their counts in one more. */
const nestedPages =
  <Key>(nesting: Nesting<Key>) =>
  async (app: App, caller: Caller, asked: readonly NestedPageArgs[]): Promise<RunPage[]> => {
    const requests = asked.map((args) => readPageRequest(args, nesting))
    const ownerIds = asked.map(({ ownerId }) => ownerId)
    const runsOfOwner = (bind: Bind) => `from run r where ${nesting.belongs} and ${seesRunSql(caller, bind)}`
    const { rows, position } = await selectWithPosition<RunSummary & { place: number }>(app, (bind) => {
      const afters = bind(requests.map(({ after }) => after ?? nesting.start))
      const sizes = bind(requests.map(({ size }) => size))
      return `select owner.place - 1 as place, run.*
        from unnest(${bind(ownerIds)}::uuid[], ${afters}::${nesting.keyType}[], ${sizes}::int[])
          with ordinality owner(id, after, size, place),
        lateral (
          select ${SUMMARY_COLUMNS} ${runsOfOwner(bind)} and ${nesting.follows} order by ${nesting.orderBy} limit owner.size + 1
        ) run`
    })
    let counts: Promise<{ count: number }[]> | undefined
    const countAll = () =>
      (counts ??= select(
        app.db,
        (bind) => `select (select count(*) ${runsOfOwner(bind)}) as count
          from unnest(${bind(ownerIds)}::uuid[]) with ordinality owner(id, place) order by owner.place`,
      ))
    return groupedBy([...requests.keys()], rows, (row) => row.place).map(
      (runs, place) =>
        new LivePage<RunSummary, Key>(requests[place]!, runs, nesting.keyOf, {
          app,
          position,
          count: async () => (await countAll())[place]!.count,
        }),
    )
  }

const OF_ACTIVITY: Nesting<string> = {
  ...NEWEST,
  keyOf: (run) => run.id,
  keyType: 'uuid',
  start: 'ffffffff-ffff-ffff-ffff-ffffffffffff',
  belongs: 'r.activity_id = owner.id and r.parent_id is null',
  follows: 'r.id < owner.after',
  orderBy: 'r.id desc',
}

const OF_PARENT: Nesting<number> = {
  name: 'children',
  isKey: (key): key is number => typeof key === 'number' && key === (key | 0),
  keyOf: (run) => run.seq!,
  keyType: 'int',
  start: -1,
  belongs: 'r.parent_id = owner.id',
  follows: 'r.seq > owner.after',
  orderBy: 'r.seq',
}

export const listRunsOfActivities = nestedPages(OF_ACTIVITY)
export const listChildren = nestedPages(OF_PARENT)
