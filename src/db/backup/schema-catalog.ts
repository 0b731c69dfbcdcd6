// What PostgreSQL's catalog says of the current schema, so that backups need no list of tables.
import { MIGRATIONS_TABLE } from '../migrate.js'
import type { Sql } from '../sql.js'

const THIS_SCHEMA = '(select oid from pg_namespace where nspname = current_schema())'

export interface Table {
  name: string
  /** Those that are stored as given: generated columns are left out. */
  columns: { name: string; type: string }[]
}

/** Every table that holds data. The table of migrations does not: migrating fills it. */
export function listTables(sql: Sql): Promise<Table[]> {
  return sql.query(
    `select relname as name,
            (select coalesce(json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) order by attnum), '[]')
             from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '') as columns
     from pg_class c where relkind = 'r' and relnamespace = ${THIS_SCHEMA} and relname <> $1 order by relname`,
    [MIGRATIONS_TABLE],
  )
}

/** The sequences that have been used. */
export function listSequences(sql: Sql): Promise<{ name: string; value: string }[]> {
  return sql.query(
    `select sequencename as name, last_value::text as value from pg_sequences
     where schemaname = current_schema() and last_value is not null and sequencename <> $1`,
    [`${MIGRATIONS_TABLE}_id_seq`],
  )
}

export function listForeignKeys(sql: Sql): Promise<{ table: string; name: string; definition: string }[]> {
  return sql.query(
    `select conrelid::regclass::text as "table", quote_ident(conname) as name, pg_get_constraintdef(oid) as definition
     from pg_constraint where contype = 'f' and conparentid = 0 and connamespace = ${THIS_SCHEMA}`,
  )
}

/** The tables, views, sequences, functions and types, without those of extensions. */
export function listObjects(sql: Sql): Promise<{ type: string; name: string; identity: string }[]> {
  return sql.query(
    `select o.type, coalesce(o.name, (select proname from pg_proc where oid = d.objid)) as name, o.identity
     from pg_depend d, pg_identify_object(d.classid, d.objid, 0) o
     where d.refclassid = 'pg_namespace'::regclass and d.refobjid = ${THIS_SCHEMA}
       and d.classid in ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass)
       and not exists (select from pg_depend e where (e.classid, e.objid, e.deptype) = (d.classid, d.objid, 'e'))`,
  )
}
