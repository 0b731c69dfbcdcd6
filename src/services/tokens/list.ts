import type { Caller } from '../../access/caller.js'
import { isUser } from '../../access/permissions.js'
import { hasExpired } from '../../access/token-caller.js'
import type { Token } from '../../db/entities/config.js'
import type { App } from '../app.js'
import { oldestFirst } from '../users/oldest-first.js'

/** The tokens of a user that still sign in. A program that holds one of them learns nothing of the others. */
export function tokensOf({ configCache, clock }: App, caller: Caller, username: string): Token[] {
  if (!isUser(caller)) return []
  const now = clock.now()
  return oldestFirst(configCache.tokens, (token) => token.username === username && !hasExpired(token, now))
}
