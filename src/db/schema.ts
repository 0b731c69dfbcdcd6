// The PostgreSQL schema that holds Punctual's tables. Statements name none: they find it as the search path.
import pg from 'pg'
import type { Backend } from './driver/backend.js'
import { errorCode, reasonOf, UnusableDatabaseError } from './errors.js'
import { lockMigrations } from './migrate.js'
import { APPLIED_TABLE } from './migrations/records.js'
import type { Sql, Transaction } from './sql.js'

const DUPLICATE_TABLE = '42P07'

/** With no other schema in the path, a table that is missing here is never taken from an application. */
export const inSchema = (backend: Backend, schema: string | undefined): Backend =>
  schema === undefined
    ? backend
    : { ...backend, settings: { ...backend.settings, search_path: pg.escapeIdentifier(schema) } }

/** Null if it does not exist, or is closed to this user. */
export async function currentSchema(sql: Sql): Promise<string | null> {
  return (await sql.query<{ schema: string | null }>('select current_schema() as schema'))[0]!.schema
}

export async function createSchema(tx: Transaction, schema: string): Promise<void> {
  await lockMigrations(tx)
  const name = pg.escapeIdentifier(schema)
  // A database has an extension once. In this schema, the application could neither find it nor make its own.
  await tx.query(`set local search_path to default;
    do $$ begin
      create extension if not exists pg_trgm;
    exception when insufficient_privilege or feature_not_supported or undefined_file or invalid_schema_name then null;
    end $$`)
  try {
    await tx.query(`create schema if not exists ${name}; set local search_path = ${name}`)
    if ((await currentSchema(tx)) === null) throw new Error('it belongs to another user')
  } catch (cause) {
    throw new UnusableDatabaseError(
      `The schema ${name} is missing or closed to this user, who cannot make it: ${reasonOf(cause)}. Have the database's owner run: create schema ${name} authorization USER`,
      { cause },
    )
  }
}

const nameTaken = (what: string) =>
  new UnusableDatabaseError(
    `The database has ${what} that is not Punctual's, and Punctual needs that name. Set PUNCTUAL_SCHEMA to a schema of its own, such as punctual.`,
  )

/** Before the first migration, since one that can be resumed would take such a table for its own work. */
export async function refuseTakenNames(sql: Sql): Promise<void> {
  const [taken] = await sql.query<{ name: string }>(
    `with present as (select relname from pg_class join pg_namespace n on n.oid = relnamespace where nspname = current_schema())
     select relname as name from present
     where relname = any($1::text[]) and not exists (select from present where relname = $2) order by 1 limit 1`,
    [[...sql.em.getMetadata()].map(({ tableName }) => tableName), APPLIED_TABLE],
  )
  if (taken) throw nameTaken(`a table "${taken.name}"`)
}

/** For the names that only a migration knows: of indexes, of former tables, and of those that an upgrade adds. */
export function explainTakenName(error: unknown): unknown {
  for (let inner = error; inner instanceof Error; inner = inner.cause) {
    if (errorCode(inner) === DUPLICATE_TABLE)
      return nameTaken(`a table or an index ${/"[^"]+"(?=[^"]*$)/.exec(inner.message)?.[0]}`)
  }
  return error
}
