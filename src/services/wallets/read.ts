import type { Caller } from '../../access/caller.js'
import { isUser, kindOf } from '../../access/permissions.js'
import { forbidden } from '../../model/refusal.js'
import type { App } from '../app.js'
import { balancesOf } from './balance.js'

/** For users that the caller has already reached: itself, or anybody for an admin. */
export async function readBalances(app: App, caller: Caller, usernames: readonly string[]): Promise<number[]> {
  if (!isUser(caller) && kindOf(caller) !== 'agent') {
    throw forbidden([], 'A worker, producer or public token may not read a wallet. Leave `walletBalance` out.')
  }
  return balancesOf(app.db, usernames)
}
