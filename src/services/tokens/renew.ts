import type { Caller } from '../../access/caller.js'
import { callerOf, hasExpired } from '../../access/token-caller.js'
import type { Runtime } from '../../engine/index.js'
import { credentialsOf } from '../app.js'

/** For each caller, its rights as they are now, or null if it can no longer sign in. */
export async function renewCallers(runtime: Runtime, callers: Caller[]): Promise<(Caller | null)[]> {
  const { db, clock, credentialCache } = runtime
  const tokens = await credentialCache.tokens.load(
    db,
    callers.flatMap(({ tokenId }) => tokenId ?? []),
  )
  const credentials = await credentialsOf(runtime).load(
    callers.map(({ username }) => username),
    callers.flatMap(({ agentId }) => agentId ?? []),
  )
  const now = clock.now()
  return callers.map((caller) => {
    // A JWT's rights are in its claims.
    if (caller.tokenId === null)
      return credentials.user(caller.username)?.disabled || hasExpired(caller, now) ? null : caller
    const token = tokens.get(caller.tokenId)
    return token ? callerOf(credentials, token, now) : null
  })
}
