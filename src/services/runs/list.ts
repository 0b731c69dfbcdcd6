import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { type Bind, select } from '../../db/select.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'
import { LivePage, selectWithPosition } from '../live-page.js'
import { DEFAULT_PAGE_SIZE, isIdKey, type Keyset, type PageArgs, readPageRequest } from '../paging.js'
import { readRunFilter, type RunFilter } from './filter.js'
import { fewActivities, matchingSql, newestRunsSql } from './newest.js'
import { seesRunSql } from './read.js'
import { type RunSummary, SUMMARY_COLUMNS } from './summary.js'

type RunPage = LivePage<RunSummary>

const NEWEST: Keyset<string> = { name: 'runs', isKey: isIdKey }

export async function listRuns(app: App, caller: Caller, args: PageArgs & Optional<{ filter: RunFilter }>) {
  permit(caller, 'runs')
  const filter = readRunFilter(args.filter)
  const request = readPageRequest(args, NEWEST)
  const few = await fewActivities(app.db, caller, filter)
  const search = { caller, filter, few, after: request.after, limit: request.size + 1 }
  const { rows, position } = await selectWithPosition<RunSummary>(app, (bind) => newestRunsSql(app, search, bind))
  const counts = (bind: Bind) =>
    inBoth(app.configCache, (table) => `select count(*) from ${table.from} r where ${matchingSql(search, table, bind)}`)
  return new LivePage(request, rows, (run) => run.id, {
    app,
    position,
    count: async () => sumOf(await select(app.db, counts)),
  })
}

const sumOf = (rows: { count: number }[]) => rows.reduce((sum, { count }) => sum + count, 0)

/** A list of runs that hangs from each of many owners, and the index that it is read through. */
interface Nesting<Key extends string | number> extends Keyset<Key> {
  keyOf: (run: RunSummary) => Key
  keyType: string
  /** A key before every run. */
  start: Key
  /** Conditions on a run `r` of the right activity. */
  belongs(ownerId: string): string
  follows(after: string): string
  /** By a field of the summary. */
  orderBy: string
}

/** One page of the list that hangs from `ownerId`. */
export interface NestedPageArgs extends PageArgs {
  ownerId: string
  activityId: string
}

export const mostRowsOf = ({ first }: NestedPageArgs) => (first ?? DEFAULT_PAGE_SIZE) + 1

/** Pages for many owners in one statement, and all their counts in one more. */
const nestedPages =
  <Key extends string | number>(nesting: Nesting<Key>) =>
  async (app: App, caller: Caller, asked: readonly NestedPageArgs[]): Promise<RunPage[]> => {
    const requests = asked.map((args) => readPageRequest(args, nesting))
    const owners = {
      id: ['uuid', asked.map(({ ownerId }) => ownerId)],
      activityId: ['uuid', asked.map(({ activityId }) => activityId)],
      after: [nesting.keyType, requests.map(({ after }) => after ?? nesting.start)],
      size: ['int', requests.map(({ size }) => size + 1)],
    } as const
    const forEach = (bind: Bind, statement: (runs: string, owner: Record<keyof typeof owners, string>) => string) => {
      const sees = seesRunSql(caller, bind)
      return inBoth(app.configCache, (table) =>
        forEachOwner(table, bind, owners, (owner) =>
          statement(
            `from ${table.from} r where r.activity_id = ${owner.activityId} and ${nesting.belongs(owner.id)} and ${sees}`,
            owner,
          ),
        ),
      )
    }
    const { rows, position } = await selectWithPosition<RunSummary & { place: number }>(app, (bind) => {
      const pages = forEach(
        bind,
        (runs, { after, size }) =>
          `select ${SUMMARY_COLUMNS} ${runs} and ${nesting.follows(after)} order by ${nesting.orderBy} limit ${size}`,
      )
      return `${pages} order by ${nesting.orderBy}`
    })
    let counts: Promise<{ count: number }[][]> | undefined
    const countAll = () =>
      (counts ??= select<{ place: number; count: number }>(app.db, (bind) =>
        forEach(bind, (runs) => `select count(*) ${runs}`),
      ).then((found) => groupedBy([...requests.keys()], found, (row) => row.place)))
    return groupedBy([...requests.keys()], rows, (row) => row.place).map(
      (runs, place) =>
        new LivePage<RunSummary, Key>(requests[place]!, runs, nesting.keyOf, {
          app,
          position,
          count: async () => sumOf((await countAll())[place]!),
        }),
    )
  }

const OF_ACTIVITY: Nesting<string> = {
  ...NEWEST,
  keyOf: (run) => run.id,
  keyType: 'uuid',
  start: 'ffffffff-ffff-ffff-ffff-ffffffffffff',
  belongs: () => 'r.parent_id is null',
  follows: (after) => `r.id < ${after}`,
  orderBy: 'id desc',
}

const OF_PARENT: Nesting<number> = {
  name: 'children',
  isKey: (key): key is number => typeof key === 'number' && key === (key | 0),
  keyOf: (run) => run.seq!,
  keyType: 'int',
  start: -1,
  belongs: (id) => `r.parent_id = ${id}`,
  follows: (after) => `r.seq > ${after}`,
  orderBy: 'seq',
}

export const listRunsOfActivities = nestedPages(OF_ACTIVITY)
export const listChildren = nestedPages(OF_PARENT)
