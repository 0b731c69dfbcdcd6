import { expect, it } from 'vitest'
import { RECORD_TABLES } from '../../src/db/migrations/records.js'
import { runningDatabase } from '../support/warm-database.js'
import { open } from './open.js'

it('has entities whose tables, columns, types, nulls and keys are those that the migrations make', async () => {
  const db = await open(await runningDatabase())
  const migrated = await db.query(
    `select c.relname as table, a.attname as column, format_type(a.atttypid, a.atttypmod) as type,
            not a.attnotnull and not exists (
              select from pg_constraint where conrelid = c.oid and pg_get_constraintdef(oid) = format('CHECK ((%s IS NOT NULL))', a.attname)
            ) as nullable, coalesce(a.attnum = any(k.conkey), false) as primary
     from pg_class c join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
     left join pg_constraint k on k.conrelid = c.oid and k.contype = 'p'
     where c.relkind = 'r' and c.relnamespace = current_schema()::regnamespace and c.relname <> all($1::text[])`,
    [RECORD_TABLES],
  )
  const spelledOut = { int: 'integer', 'timestamptz(3)': 'timestamp(3) with time zone' }
  const declared = [...db.em.getMetadata()].flatMap(({ tableName, props }) =>
    props.map(({ fieldNames: [column], columnTypes: [type], nullable, primary }) => ({
      table: tableName,
      column,
      type: spelledOut[type] ?? type,
      nullable: Boolean(nullable),
      primary: Boolean(primary),
    })),
  )
  const lines = (columns) => columns.map((column) => JSON.stringify(column)).sort()
  // The database numbers it, and only SQL reads it.
  const isUnmapped = ({ table, column }) => table === 'trigger_event' && column === 'arrival'
  expect(lines(declared)).toEqual(lines(migrated.filter((column) => !isUnmapped(column))))
})
