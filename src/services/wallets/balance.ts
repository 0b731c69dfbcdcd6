import { walletOf } from '../../access/envelopes.js'
import type { Sql } from '../../db/database.js'
import { Meter } from '../../db/entities/accounts.js'

/** One statement reads both sides, so that a credit on another server cannot make a balance look negative. */
export async function balancesOf(sql: Sql, usernames: readonly string[]): Promise<number[]> {
  const wallets = usernames.map(walletOf)
  const meters = await sql.em.find(Meter, { key: wallets.flatMap(({ credited, spent }) => [credited, spent]) })
  const values = new Map(meters.map(({ key, value }) => [key, value]))
  return wallets.map(({ credited, spent }) => (values.get(credited) ?? 0) - (values.get(spent) ?? 0))
}
