import type { Sql } from '../../db/database.js'

/** One statement reads both sides, so that a credit on another server cannot make a balance look negative. */
export async function balancesOf(sql: Sql, usernames: readonly string[]): Promise<number[]> {
  const rows = await sql.query<{ balance: number }>(
    `select u.credited - coalesce(m.value, 0) as balance
     from unnest($1::text[]) with ordinality as wanted(username, place)
     join app_user u using (username) left join meter m on m.key = 'spent:' || u.username
     order by wanted.place`,
    [usernames],
  )
  return rows.map(({ balance }) => balance)
}
