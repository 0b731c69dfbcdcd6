import type { Caller } from '../access/caller.js'
import type { ActiveRun } from '../db/entities/run.js'
import { transact, type UnitOfWork } from '../engine/index.js'
import { Refusal } from '../model/refusal.js'
import type { App } from './app.js'
import { ALONE, GroupCommit } from './group-commit.js'
import { audited, guarded, type Mutation, type Work } from './mutate.js'

interface SharedMutation extends Mutation {
  /** The one run that its work changes. It is in the unit of work, locked, before the work begins, if it exists. */
  run?: Pick<ActiveRun, 'id' | 'activityId'>
}

interface Share {
  run: SharedMutation['run']
  work(uow: UnitOfWork): Promise<unknown>
}

const groupCommitOf = (app: App) =>
  new GroupCommit<Share, unknown>((shares) =>
    transact(app, {}, async (uow) => {
      uow.maySplit = shares.length > 1
      await uow.lockRuns(shares.flatMap(({ run }) => run ?? []))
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
  )

const queues = new WeakMap<App, Record<'locking' | 'free', GroupCommit<Share, unknown>>>()

/** Like `mutate`, for work that locks nothing by itself and refuses before it touches the unit of work. */
export function mutateShared<T>(app: App, caller: Caller, mutation: SharedMutation, work: Work<T>): Promise<T> {
  if (!queues.has(app)) queues.set(app, { locking: groupCommitOf(app), free: groupCommitOf(app) })
  const { run } = mutation
  // Apart, so that a wait for a lock holds up none that needs no lock.
  const queue = queues.get(app)![run ? 'locking' : 'free']
  return guarded(app, caller, mutation, () => queue.add({ run, work: audited(caller, mutation, work) }) as Promise<T>)
}
