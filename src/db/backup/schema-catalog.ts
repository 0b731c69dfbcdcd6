// What PostgreSQL's catalog says of the current schema, which an application may share.
import type { MikroORM } from '@mikro-orm/postgresql'
import { RECORD_TABLES } from '../migrations/records.js'
import type { Sql } from '../sql.js'

const THIS_SCHEMA = '(select oid from pg_namespace where nspname = current_schema())'

export interface Column {
  name: string
  type: string
}

export interface Table {
  name: string
  /** The columns of its primary key, in the order of its index. */
  key: Column[]
  /** Those that are stored as given: generated columns are left out. */
  columns: Column[]
}

const COLUMN = "json_build_object('name', attname, 'type', format_type(atttypid, atttypmod))"

/** Every table that holds data. The records of migrations do not: migrating fills them. */
export function listTables(sql: Sql): Promise<Table[]> {
  return sql.query(
    `select relname as name,
            (select coalesce(json_agg(${COLUMN} order by array_position(conkey, attnum)), '[]')
             from pg_constraint join pg_attribute on attrelid = conrelid and attnum = any(conkey)
             where conrelid = c.oid and contype = 'p') as key,
            (select coalesce(json_agg(${COLUMN} order by attnum), '[]')
             from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '') as columns
     from pg_class c where relkind = 'r' and relnamespace = ${THIS_SCHEMA} and relname <> all($1::text[]) order by relname`,
    [RECORD_TABLES],
  )
}

/** The tables of this version of Punctual, each of which has an entity. */
export async function listOwnTables(sql: Sql, orm: MikroORM): Promise<Table[]> {
  const own = new Set([...orm.getMetadata()].map(({ tableName }) => tableName))
  return (await listTables(sql)).filter(({ name }) => own.has(name))
}

const AMONG_TABLES = `(select oid from pg_class where relnamespace = ${THIS_SCHEMA} and relname = any($1::text[]))`
const namesOf = (tables: Table[]) => tables.map(({ name }) => name)

/** The sequences that number these tables' rows. One that was never used has no value. */
export function listSequences(sql: Sql, tables: Table[]): Promise<{ name: string; value: string | null }[]> {
  return sql.query(
    `select sequencename as name, last_value::text as value
     from pg_depend join pg_class c on c.oid = objid
     join pg_sequences on schemaname = current_schema() and sequencename = c.relname
     where classid = 'pg_class'::regclass and refclassid = 'pg_class'::regclass and refobjid in ${AMONG_TABLES}`,
    [namesOf(tables)],
  )
}

export function listForeignKeys(
  sql: Sql,
  tables: Table[],
): Promise<{ table: string; name: string; definition: string }[]> {
  return sql.query(
    `select conrelid::regclass::text as "table", quote_ident(conname) as name, pg_get_constraintdef(oid) as definition
     from pg_constraint where contype = 'f' and conparentid = 0 and conrelid in ${AMONG_TABLES}`,
    [namesOf(tables)],
  )
}
