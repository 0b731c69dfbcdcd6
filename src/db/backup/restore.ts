import pg from 'pg'
import type { Database } from '../database.js'
import { lockMigrations, migrate, refuseNewer } from '../migrate.js'
import type { Transaction } from '../sql.js'
import { liftTimeouts } from '../transaction.js'
import { readDumpEntries, readDumpMigrations, type DumpEntry, type DumpOptions, type DumpSummary } from './dump-file.js'
import { listForeignKeys, listObjects, listTables, type Table } from './schema-catalog.js'

const quote = pg.escapeIdentifier

/** More rows than a migration seeds, so that a full table is not counted to its end. */
const COUNT_UP_TO = 10_000

/** Names each object of the current schema, with the number of rows if it is a table. */
async function takeStock(tx: Transaction): Promise<Map<string, number>> {
  const stock = new Map((await listObjects(tx)).map(({ type, name }) => [`${type} ${name}`, 0]))
  for (const { name } of await listTables(tx)) {
    const rows = await tx.query(`select from ${quote(name)} limit ${COUNT_UP_TO}`)
    stock.set(`table ${name}`, rows.length)
  }
  return stock
}

/** Migrations seed some rows, so what counts as empty is found by running them in a schema that is then thrown away. */
async function takeStockOfNew(tx: Transaction): Promise<Map<string, number>> {
  await tx.query(
    `savepoint stock;
     create schema punctual_new;
     select set_config('search_path', 'punctual_new, ' || current_setting('search_path'), true)`,
  )
  await migrate(tx)
  const stock = await takeStock(tx)
  await tx.query('rollback to stock; release savepoint stock')
  return stock
}

async function refuseUnlessEmpty(tx: Transaction, empty: Map<string, number>): Promise<void> {
  for (const [object, rows] of await takeStock(tx)) {
    if (rows === empty.get(object)) continue
    const found = empty.has(object) ? `the ${object} has data` : `it has the ${object}, which is not Punctual's`
    throw new Error(
      `The database is not empty: ${found}. Restore into a new data folder or database, before any server has started on it.`,
    )
  }
}

async function dropEverythingIfEmpty(tx: Transaction): Promise<void> {
  const empty = await takeStockOfNew(tx)
  // First without locks, so that a database in use is refused without being held up.
  await refuseUnlessEmpty(tx, empty)
  await tx.query(`lock ${(await listTables(tx)).map(({ name }) => quote(name)).join(', ')}`)
  await refuseUnlessEmpty(tx, empty)
  // Tables first: they take their own sequences with them, which cannot be dropped alone.
  const objects = (await listObjects(tx)).sort((a, b) => Number(b.type === 'table') - Number(a.type === 'table'))
  for (const { type, identity } of objects) await tx.query(`drop ${type} if exists ${identity} cascade`)
}

/** Lets rows arrive in any order, and exactly as they were. The foreign keys are checked when they are put back. */
async function withoutRules(tx: Transaction, tables: Table[], load: () => Promise<void>): Promise<void> {
  const keys = await listForeignKeys(tx)
  for (const { table, name } of keys) await tx.query(`alter table ${table} drop constraint ${name}`)
  for (const { name } of tables) await tx.query(`alter table ${quote(name)} disable trigger user`)
  await load()
  for (const { name } of tables) await tx.query(`alter table ${quote(name)} enable trigger user`)
  for (const key of keys) await tx.query(`alter table ${key.table} add constraint ${key.name} ${key.definition}`)
}

async function insertRows(tx: Transaction, tables: Table[], batch: DumpEntry & { kind: 'rows' }): Promise<void> {
  const table = tables.find(({ name }) => name === batch.table)
  const values = batch.columns.map((name, index) => {
    const column = table?.columns.find((column) => column.name === name)
    if (column) return `(r->>${index})::${column.type}`
    throw new Error(
      `The backup holds ${batch.table}.${name}, which is no column of Punctual's, and cannot be restored.`,
    )
  })
  await tx.query(
    `insert into ${quote(batch.table)} (${batch.columns.map(quote).join(', ')}) overriding system value
     select ${values.join(', ')} from jsonb_array_elements($1) r`,
    [JSON.stringify(batch.rows)],
  )
}

/**
 * Fills an empty database from a backup, wholly or not at all. The tables are first made as they were when
 * the backup was written, and are brought up to this version once the rows are in.
 */
export async function restore(db: Database, file: string, { onProgress }: DumpOptions = {}): Promise<DumpSummary> {
  const level = await readDumpMigrations(file)
  refuseNewer('The backup', level)
  return db.transaction(async (tx) => {
    await liftTimeouts(tx)
    await lockMigrations(tx)
    await dropEverythingIfEmpty(tx)
    await migrate(tx, level)
    const tables = await listTables(tx)
    const allTables = tables.map(({ name }) => quote(name)).join(', ')
    let rows = 0
    await withoutRules(tx, tables, async () => {
      await tx.query(`truncate ${allTables}`)
      for await (const entry of readDumpEntries(file)) {
        if (entry.kind === 'sequence') {
          await tx.query('select setval($1, $2)', [quote(entry.name), entry.value])
        } else {
          await insertRows(tx, tables, entry)
          rows += entry.rows.length
          onProgress?.({ table: entry.table, rows })
        }
      }
    })
    await tx.query(`analyze ${allTables}`)
    await migrate(tx)
    return { rows }
  })
}
