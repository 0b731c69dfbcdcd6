import { transact } from '../../engine/index.js'
import { isKeyTaken } from '../activities/create.js'
import { maySearchLong, searchAhead } from '../activities/search-ahead.js'
import type { App } from '../app.js'
import { GroupCommit } from '../group-commit.js'
import { guarded } from '../mutate.js'
import { applyCalls, fireWhatIsDue } from './apply-calls.js'
import { APPLICATION, type Call, operationOf } from './call.js'

/** Makes the function that carries out a call that has no transaction of its own, and gives its activity's id. */
export function directCalls(app: App): (call: Call) => Promise<string | null> {
  const commits = new GroupCommit<Call, string | null>(async (calls) => {
    await app.storedCalls.catchUp(calls.flatMap(({ key }) => key ?? []))
    return transact(app, {}, async (uow) => {
      uow.maySplit = calls.length > 1
      const ids = await applyCalls(uow, calls)
      await fireWhatIsDue(uow)
      return ids
    })
  })
  return (call) =>
    guarded(app, APPLICATION, { operation: operationOf(call) }, async () => {
      if (call.input && maySearchLong(call.input)) await searchAhead(app, call.input)
      // A create through the API has taken the key meanwhile, so now there is something to replace.
      return commits
        .add(call)
        .catch((error: unknown) => (isKeyTaken(error) ? commits.add(call) : Promise.reject(error)))
    })
}
