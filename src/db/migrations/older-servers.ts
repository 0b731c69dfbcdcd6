// A server takes its lease only once all its migrations are applied, so any lease at a pending one is an older server's.
import { setTimeout as sleep } from 'node:timers/promises'
import { UnusableDatabaseError } from '../errors.js'
import type { Sql, Transaction } from '../sql.js'

const POLL_MS = 250
/** For a dead server's lease to end. By default one lasts 30 s. */
const LONGEST_WAIT_MS = 120_000

interface Lease {
  id: string
  endsAt: number
  leftMs: number
}

const leases = (sql: Sql) =>
  sql.query<Lease>(
    `select id, lease_expires_at as "endsAt", extract(epoch from lease_expires_at - clock_timestamp())::float8 * 1000 as "leftMs"
     from server where lease_expires_at > clock_timestamp() order by lease_expires_at desc`,
  )

/** Whether no server holds a lease. None can take one until `tx` ends. */
export async function lockOutServers(tx: Transaction): Promise<boolean> {
  await tx.query('lock server in share mode')
  return (await leases(tx)).length === 0
}

/**
 * Waits for the leases of dead servers to end, and fails once one is renewed. It also returns when `isPending` no
 * longer holds, since the leases are then those of this version's servers.
 */
export async function awaitOlderServers(
  sql: Sql,
  name: string,
  { isPending, report }: { isPending: () => Promise<boolean>; report: (progress: string) => void },
): Promise<void> {
  const first = await leases(sql)
  for (let held = first; held.length > 0 && (await isPending()); held = await leases(sql)) {
    const { leftMs } = held[0]!
    const isRenewed = held.some(({ id, endsAt }) => !first.some((seen) => seen.id === id && seen.endsAt === endsAt))
    const seconds = Math.ceil(leftMs / 1000)
    if (isRenewed || leftMs > LONGEST_WAIT_MS) {
      throw new UnusableDatabaseError(
        `An older version of Punctual is using this database, and could not work after the migration "${name}". ` +
          `Stop every older server, back up with that version, and start this one again. ` +
          `A server that was killed counts until its lease ends, in ${seconds} s.`,
      )
    }
    report(`waiting up to ${seconds} s to see whether an older server is still running`)
    await sleep(POLL_MS)
  }
}
