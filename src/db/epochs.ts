// A database can go back in time: a replica takes over without the last commits, or a copy is restored. Its counters
// then give out again what they have given before. So each start of the database begins an epoch, before anything is
// appended: the config version jumps past all that were ever used, and cursors name the epoch of their position.
import { randomInt } from 'node:crypto'
import type { LogEpoch } from './entities/log.js'
import type { Sql } from './sql.js'

/** On `log_head`. It changes when PostgreSQL starts or is replaced, and when the table is restored. */
const INSTANCE = "extract(epoch from pg_postmaster_start_time()) || ' ' || log_head.tableoid"

/** On `log_head`: whether the latest epoch began on the database as it runs now. */
export const EPOCH_IS_CURRENT = `instance = ${INSTANCE}`

/** More than the changes that a database can have lost. */
const JUMP = 100_000_000

/** Begins one past the version that the caller `knows`, unless another server has got there first. */
export async function beginEpoch(sql: Sql, knows: number): Promise<void> {
  await sql.query(
    `with head as (
       update log_head set instance = ${INSTANCE}, config_version = greatest(config_version, $1) + $2
       where not ${EPOCH_IS_CURRENT} or config_version < $1 returning config_version, position
     ) insert into log_epoch (changed_in, after_position) select * from head`,
    // By chance, so that two copies of one database do not give their epochs one name.
    [knows, randomInt(JUMP, 2 * JUMP)],
  )
}

/** Names the epoch in which a position was given out. 0 is the time before the first. */
export const epochAt = (epochs: LogEpoch[], position: number) =>
  epochs.findLast(({ afterPosition }) => afterPosition < position)?.changedIn ?? 0

/** The last position that is sure to mean the same event in both histories. */
export function lastSharedPosition(before: LogEpoch[], now: LogEpoch[]): number {
  const fork = now.findIndex(({ changedIn }, index) => changedIn !== before[index]?.changedIn)
  return Math.min(now[fork]?.afterPosition ?? Infinity, before[fork]?.afterPosition ?? Infinity)
}
