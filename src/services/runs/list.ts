import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { Optional } from '../../model/inputs.js'
import { seesActivitySql } from '../activities/read.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import { LivePage, selectWithPosition } from '../live-page.js'
import { isIdKey, type Keyset, type PageArgs, readPageRequest } from '../paging.js'
import { allOf, type Bind, count, select, underSql } from '../select.js'
import { readRunFilter, type RunFilter, runFilterSql } from './filter.js'
import { seesRunSql } from './read.js'
import { type RunSummary, SUMMARY_COLUMNS } from './summary.js'

type RunPage = LivePage<RunSummary>

const NEWEST: Keyset<string> = { name: 'runs', isKey: isIdKey }

const FEW_ACTIVITIES = 1000

/**
 * The activities whose runs are asked for, where they are few and nothing else narrows the list. The planner takes
 * every activity to have the average history, so it would sort all of a busy one's runs, or search the whole table for
 * those of one that has stopped.
 */
async function fewActivities(app: App, caller: Caller, filter: RunFilter): Promise<string[] | undefined> {
  const { scheduledActivityId, underNodePath, ...narrowing } = filter
  if (Object.values(narrowing).some((value) => value != null)) return undefined
  if (caller.isAdmin && !scheduledActivityId && !underNodePath) return undefined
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

/**
 * Whether the filter's range of time is shorter than the time since. Then sorting its runs is less work than reaching
 * them from the newest, which the planner cannot know; `offset 0` keeps it from trying.
 */
function isLongAgo(app: App, { scheduledFrom, scheduledTo }: RunFilter): boolean {
  const now = app.clock.now()
  return scheduledTo != null && scheduledTo - (scheduledFrom ?? now - app.settings.keepRuns) < now - scheduledTo
}

export async function listRuns(app: App, caller: Caller, args: PageArgs & Optional<{ filter: RunFilter }>) {
  permit(caller, 'runs')
  const filter = readRunFilter(args.filter)
  const request = readPageRequest(args, NEWEST)
  const matching = (bind: Bind) => `from run r where ${allOf(seesRunSql(caller, bind), runFilterSql(filter, bind))}`
  const few = await fewActivities(app, caller, filter)
  const { rows, position } = await selectWithPosition<RunSummary>(app, (bind) => {
    const newest = `order by r.id desc limit ${request.size + 1}`
    const older = request.after && `r.id < ${bind(request.after)}`
    const candidates = few
      ? `from unnest(${bind(few)}::uuid[]) owner(id),
         lateral (select r.id from run r where ${allOf(OF_ACTIVITY.belongs, older)} ${newest}) r`
      : isLongAgo(app, filter)
        ? `from (select r.id ${allOf(matching(bind), older)} offset 0) r`
        : allOf(matching(bind), older)
    return `select ${SUMMARY_COLUMNS} from run r where r.id = any(array(select r.id ${candidates} ${newest})) ${newest}`
  })
  return new LivePage(request, rows, (run) => run.id, { app, position, count: () => count(app.db, matching) })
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
