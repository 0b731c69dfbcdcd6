import type { Caller } from '../access/caller.js'
import type { App } from './app.js'
import { mutate, type Mutation, type Work } from './mutate.js'

class RolledBack extends Error {
  constructor(readonly result: unknown) {
    super('A dry run')
  }
}

/** As `mutate`. A dry run is decided exactly as the real one would be, and then rolled back. */
export async function mutateOrDryRun<T>(
  app: App,
  caller: Caller,
  { dryRun, ...mutation }: Mutation & { dryRun?: boolean | null },
  work: Work<T>,
): Promise<T> {
  try {
    return await mutate(app, caller, mutation, async (uow, audit) => {
      const result = await work(uow, audit)
      if (dryRun) throw new RolledBack(result)
      return result
    })
  } catch (error) {
    if (error instanceof RolledBack) return error.result as T
    throw error
  }
}
