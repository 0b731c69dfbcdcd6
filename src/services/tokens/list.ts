import type { Caller } from '../../access/caller.js'
import { isUser } from '../../access/permissions.js'
import { validAt } from '../../access/token-caller.js'
import { Token } from '../../db/entities/credentials.js'
import type { App } from '../app.js'
import { groupedBy } from '../ids.js'

/** Each user's tokens that still sign in, oldest first. A program that holds one of them learns nothing of the others. */
export async function tokensOf({ db, clock }: App, caller: Caller, usernames: readonly string[]): Promise<Token[][]> {
  const tokens = isUser(caller)
    ? await db.em.find(Token, { username: [...usernames], ...validAt(clock.now()) }, { orderBy: { id: 'asc' } })
    : []
  return groupedBy(usernames, tokens, ({ username }) => username)
}
