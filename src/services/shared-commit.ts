import type { Caller } from '../access/caller.js'
import { StorageQuota } from '../access/storage-quota.js'
import type { ActiveRun } from '../db/entities/run.js'
import { type Runtime, transact, type UnitOfWork } from '../engine/index.js'
import { Refusal } from '../model/refusal.js'
import type { App } from './app.js'
import { ALONE, GroupCommit } from './group-commit.js'
import { audited, guarded, type Mutation, type Work } from './mutate.js'

/** One sort of work. Each has its own queue, so that a wait for one sort's locks holds up no other. */
export interface Batching<Item> {
  changesConfig?: boolean
  /** How much of a batch's room an item takes. One by default. */
  sizeOf?(item: Item): number
  /** Locks and reads for a whole batch what its works would ask for one by one. */
  readAhead(uow: UnitOfWork, items: Item[]): Promise<unknown> | void
}

type RunKey = Pick<ActiveRun, 'id' | 'activityId'>

const WITHOUT_LOCKS: Batching<undefined> = { readAhead() {} }
const ON_RUNS: Batching<RunKey[]> = {
  sizeOf: (runs) => runs.length,
  readAhead: (uow, runs) => uow.lockRuns(runs.flat()),
}

interface Share<Item> {
  item: Item
  /** Whose storage quota it draws on. */
  username?: string
  work(uow: UnitOfWork): Promise<unknown>
}

const groupCommitOf = <Item>(runtime: Runtime, batching: Batching<Item>) =>
  new GroupCommit<Share<Item>, unknown>(
    (shares) =>
      transact(runtime, { changesConfig: batching.changesConfig }, async (uow) => {
        uow.maySplit = shares.length > 1
        const usernames = [...new Set(shares.flatMap(({ username }) => username ?? []))]
        await uow.credentials.load(usernames)
        await StorageQuota.readAhead(uow, uow.tx, usernames)
        await batching.readAhead(
          uow,
          shares.map(({ item }) => item),
        )
        const results = []
        for (const { work } of shares) {
          try {
            results.push(await work(uow))
          } catch (error) {
            if (shares.length === 1 || !(error instanceof Refusal)) throw error
            results.push(ALONE)
          }
        }
        return results
      }),
    ({ item }) => batching.sizeOf?.(item) ?? 1,
  )

const queues = new WeakMap<Runtime, Map<object, unknown>>()

/** Like `transact`, for work that locks only what `readAhead` does, and refuses before it touches the unit of work. */
export function transactShared<Item, T>(
  runtime: Runtime,
  batching: Batching<Item>,
  share: Share<Item> & { work(uow: UnitOfWork): Promise<T> },
): Promise<T> {
  if (!queues.has(runtime)) queues.set(runtime, new Map())
  const own = queues.get(runtime)!
  if (!own.has(batching)) own.set(batching, groupCommitOf(runtime, batching))
  return (own.get(batching) as GroupCommit<Share<Item>, T>).add(share)
}

/** Like `mutate`, for such work. */
export const mutateInBatch = <Item, T>(
  app: App,
  caller: Caller,
  mutation: Mutation,
  batching: Batching<Item>,
  item: Item,
  work: Work<T>,
): Promise<T> =>
  guarded(app, caller, mutation, () =>
    transactShared<Item, T>(app, batching, { item, username: caller.username, work: audited(caller, mutation, work) }),
  )

/** `runs` are those that the work changes. Those that exist are in the unit of work, locked, before it begins. */
export const mutateShared = <T>(app: App, caller: Caller, mutation: Mutation & { runs?: RunKey[] }, work: Work<T>) =>
  mutation.runs
    ? mutateInBatch(app, caller, mutation, ON_RUNS, mutation.runs, work)
    : mutateInBatch(app, caller, mutation, WITHOUT_LOCKS, undefined, work)

const activityQueues = new WeakMap<
  App,
  Map<string, { queue: GroupCommit<Share<undefined>, unknown>; callers: number }>
>()

/**
 * The same for work that locks one activity. Calls on it would take turns at its lock anyway, so they share a commit,
 * and hold up no call on another.
 */
export async function mutateActivity<T>(
  app: App,
  caller: Caller,
  mutation: Mutation & { activityId: string },
  work: Work<T>,
): Promise<T> {
  const { activityId } = mutation
  const open = activityQueues.get(app) ?? activityQueues.set(app, new Map()).get(app)!
  const own = open.get(activityId) ?? { queue: groupCommitOf(app, WITHOUT_LOCKS), callers: 0 }
  open.set(activityId, own)
  own.callers += 1
  try {
    return await guarded(
      app,
      caller,
      mutation,
      () => own.queue.add({ item: undefined, work: audited(caller, mutation, work) }) as Promise<T>,
    )
  } finally {
    if (--own.callers === 0) open.delete(activityId)
  }
}
