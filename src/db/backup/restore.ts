import pg from 'pg'
import type { Database } from '../database.js'
import { liftTimeouts } from '../driver/transaction.js'
import { errorCode } from '../errors.js'
import { lockMigrations, migrateWithin } from '../migrate.js'
import { appliedMigrations, RECORD_TABLES, refuseNewer } from '../migrations/records.js'
import type { Transaction } from '../sql.js'
import { gatherHistory } from './distributed-history.js'
import { type DumpEntry, type DumpOptions, type DumpSummary, readDumpEntries, readDumpMigrations } from './dump-file.js'
import { listForeignKeys, listOwnTables, listSequences, listTables, type Table } from './schema-catalog.js'

const quote = pg.escapeIdentifier
const listOf = (tables: Table[]) => tables.map(({ name }) => quote(name)).join(', ')

/** The migrations put one row in each of these. */
const SEEDED = ['log_head', 'archive_head', 'project_node']
const OTHERS_DEPEND_ON_IT = '2BP01'

export interface RestoreSummary extends DumpSummary {
  /** The tables, and the columns as `table.column`, that the file holds and that are not Punctual's. */
  leftOut: string[]
}

async function refuseUnlessEmpty(tx: Transaction, tables: Table[]): Promise<void> {
  for (const { name } of tables) {
    const rows = await tx.query(`select from ${quote(name)} offset ${SEEDED.includes(name) ? 1 : 0} limit 1`)
    if (rows.length === 0) continue
    throw new Error(
      `The database is not empty: the table ${name} has data. Restore into a new data folder or database, before any server has started on it.`,
    )
  }
}

async function dropIfEmpty(tx: Transaction, tables: Table[]): Promise<void> {
  // First without locks, so that a database in use is refused without being held up.
  await refuseUnlessEmpty(tx, tables)
  await tx.query(`lock ${listOf(tables)}`)
  await refuseUnlessEmpty(tx, tables)
  // With no cascade, which would take an application's views and foreign keys along.
  await tx.query(`drop table ${listOf(tables)}, ${RECORD_TABLES.join(', ')}`).catch((cause: unknown) => {
    if (errorCode(cause) !== OTHERS_DEPEND_ON_IT) throw cause
    throw new Error(
      "A view or a foreign key refers to Punctual's tables, which a restore makes anew. Drop it, and create it again afterwards.",
      { cause },
    )
  })
}

/** Returns the tables that the migrations made, which for an earlier version need not be today's. */
async function createTables(tx: Transaction, level: string[]): Promise<Table[]> {
  const others = new Set((await listTables(tx)).map(({ name }) => name))
  await migrateWithin(tx, { only: level })
  return (await listTables(tx)).filter(({ name }) => !others.has(name))
}

/** Lets rows arrive in any order, and exactly as they were. The foreign keys are checked when they are put back. */
async function withoutRules<T>(tx: Transaction, tables: Table[], work: () => Promise<T>): Promise<T> {
  const keys = await listForeignKeys(tx, tables)
  for (const { table, name } of keys) await tx.query(`alter table ${table} drop constraint ${name}`)
  for (const { name } of tables) await tx.query(`alter table ${quote(name)} disable trigger user`)
  const result = await work()
  for (const { name } of tables) await tx.query(`alter table ${quote(name)} enable trigger user`)
  for (const key of keys) await tx.query(`alter table ${key.table} add constraint ${key.name} ${key.definition}`)
  return result
}

/** Returns the batch's columns that the table lacks. */
async function insertRows(tx: Transaction, table: Table, batch: DumpEntry & { kind: 'rows' }): Promise<string[]> {
  const columns = table.columns.filter(({ name }) => batch.columns.includes(name))
  const values = columns.map(({ name, type }) => `(r->>${batch.columns.indexOf(name)})::${type}`)
  await tx.query(
    `insert into ${quote(table.name)} (${columns.map(({ name }) => quote(name)).join(', ')}) overriding system value
     select ${values.join(', ')} from jsonb_array_elements($1) r`,
    [JSON.stringify(batch.rows)],
  )
  return batch.columns.filter((given) => !columns.some(({ name }) => name === given))
}

/** Version 0.1.0 backed up whatever shared its schema. That is passed over, since a table of its name may be in use. */
async function load(
  tx: Transaction,
  tables: Table[],
  file: string,
  { onProgress }: DumpOptions,
): Promise<RestoreSummary> {
  const sequences = (await listSequences(tx, tables)).map(({ name }) => name)
  const leftOut = new Set<string>()
  let rows = 0
  await tx.query(`truncate ${listOf(tables)}`)
  for await (const entry of readDumpEntries(file)) {
    if (entry.kind === 'sequence') {
      if (sequences.includes(entry.name)) await tx.query('select setval($1, $2)', [quote(entry.name), entry.value])
      continue
    }
    const table = tables.find(({ name }) => name === entry.table)
    if (!table) {
      leftOut.add(entry.table)
      continue
    }
    for (const column of await insertRows(tx, table, entry)) leftOut.add(`${table.name}.${column}`)
    rows += entry.rows.length
    onProgress?.({ table: table.name, rows })
  }
  return { rows, leftOut: [...leftOut] }
}

/**
 * Fills an empty database from a backup, wholly or not at all. The tables are first made as they were when
 * the backup was written, and are brought up to this version once the rows are in.
 */
export async function restore(db: Database, file: string, options: DumpOptions = {}): Promise<RestoreSummary> {
  const level = await readDumpMigrations(file)
  refuseNewer('The backup', level)
  return db.transaction(async (tx) => {
    await liftTimeouts(tx)
    // Citus makes no extension or function after a parallel read. To other databases this setting means nothing.
    await tx.query('set local citus.multi_shard_modify_mode = sequential')
    await lockMigrations(tx)
    refuseNewer('The database', await appliedMigrations(tx))
    await dropIfEmpty(tx, await listOwnTables(tx, db.orm))
    const tables = await createTables(tx, level)
    const summary = await withoutRules(tx, tables, () => load(tx, tables, file, options))
    await tx.query(`analyze ${listOf(tables)}`)
    await migrateWithin(tx, { onProgress: options.onMigrationProgress })
    await gatherHistory(tx)
    return summary
  })
}
