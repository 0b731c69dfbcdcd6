// What a database remembers of its migrations, from which a server of any version can tell whether it may use it.
import { migrations } from '../../../migrations/index.js'
import { UnusableDatabaseError } from '../errors.js'
import type { Sql } from '../sql.js'

/** MikroORM's list of those that are done. */
export const APPLIED_TABLE = 'punctual_migration'
/** The breaking ones, each from the moment that it begins. */
const BREAKING_TABLE = 'punctual_breaking_migration'
export const RECORD_TABLES = [APPLIED_TABLE, BREAKING_TABLE]

type Queries = Pick<Sql, 'query'>

async function namesIn(sql: Queries, table: string): Promise<string[]> {
  const tables = await sql.query('select from pg_tables where schemaname = current_schema() and tablename = $1', [
    table,
  ])
  if (tables.length === 0) return []
  const rows = await sql.query<{ name: string }>(`select name from ${table} order by name`)
  return rows.map(({ name }) => name)
}

export const appliedMigrations = (sql: Queries) => namesIn(sql, APPLIED_TABLE)

export async function recordBreaking(sql: Queries, name: string): Promise<void> {
  await sql.query(`create table if not exists ${BREAKING_TABLE} (name text primary key)`)
  await sql.query(`insert into ${BREAKING_TABLE} values ($1) on conflict do nothing`, [name])
}

/** Refuses a database or a backup that has been through migrations which this version does not have. */
export function refuseNewer(what: string, names: string[]): void {
  const unknown = names.find((name) => !migrations.some((known) => known.name === name))
  if (unknown === undefined) return
  throw new UnusableDatabaseError(
    `${what} comes from a newer version of Punctual (it has the migration "${unknown}"). Upgrade Punctual to use it.`,
  )
}

/** Refuses a database on which a newer version has begun a breaking migration. */
export async function refuseIncompatible(sql: Queries): Promise<void> {
  refuseNewer('The database', await namesIn(sql, BREAKING_TABLE))
}
