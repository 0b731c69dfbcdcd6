import type { Caller } from '../access/caller.js'
import type { ActiveRun } from '../db/entities/run.js'
import { transact, type UnitOfWork } from '../engine/index.js'
import { Refusal } from '../model/refusal.js'
import type { App } from './app.js'
import { ALONE, GroupCommit } from './group-commit.js'
import { audited, guarded, type Mutation, type Work } from './mutate.js'

interface SharedMutation extends Mutation {
  /** The runs that its work changes. Those that exist are in the unit of work, locked, before the work begins. */
  runs?: Pick<ActiveRun, 'id' | 'activityId'>[]
}

interface Share {
  runs?: SharedMutation['runs']
  work(uow: UnitOfWork): Promise<unknown>
}

const groupCommitOf = (app: App) =>
  new GroupCommit<Share, unknown>(
    (shares) =>
      transact(app, {}, async (uow) => {
        uow.maySplit = shares.length > 1
        await uow.lockRuns(shares.flatMap(({ runs }) => runs ?? []))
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
    ({ runs }) => runs?.length ?? 1,
  )

const queues = new WeakMap<App, Record<'locking' | 'free', GroupCommit<Share, unknown>>>()

/** Like `mutate`, for work that locks nothing by itself and refuses before it touches the unit of work. */
export function mutateShared<T>(app: App, caller: Caller, mutation: SharedMutation, work: Work<T>): Promise<T> {
  if (!queues.has(app)) queues.set(app, { locking: groupCommitOf(app), free: groupCommitOf(app) })
  const { runs } = mutation
  // Apart, so that a wait for a lock holds up none that needs no lock.
  const queue = queues.get(app)![runs ? 'locking' : 'free']
  return guarded(app, caller, mutation, () => queue.add({ runs, work: audited(caller, mutation, work) }) as Promise<T>)
}

const activityQueues = new WeakMap<App, Map<string, { queue: GroupCommit<Share, unknown>; callers: number }>>()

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
  const own = open.get(activityId) ?? { queue: groupCommitOf(app), callers: 0 }
  open.set(activityId, own)
  own.callers += 1
  try {
    return await guarded(
      app,
      caller,
      mutation,
      () => own.queue.add({ work: audited(caller, mutation, work) }) as Promise<T>,
    )
  } finally {
    if (--own.callers === 0) open.delete(activityId)
  }
}
