import pg from 'pg'
import { writeDump, type DumpEntry, type DumpOptions, type DumpSummary } from './backup/dump-file.js'
import { listSequences, listTables, type Table } from './backup/schema-catalog.js'
import type { Database } from './database.js'
import { appliedMigrations } from './migrate.js'
import type { Transaction } from './sql.js'
import { liftTimeouts } from './transaction.js'

export type { DumpOptions, DumpProgress, DumpSummary } from './backup/dump-file.js'
export { restore } from './backup/restore.js'

const BATCH_CHARACTERS = 2 ** 21
const MOST_BATCH_ROWS = 500

/** Reads a table with each value as text, in batches that stay small whether its rows are narrow or a megabyte wide. */
async function* readBatches(tx: Transaction, { name, columns }: Table): AsyncGenerator<(string | null)[][]> {
  const values = columns.map((column) => `${pg.escapeIdentifier(column.name)}::text`)
  await tx.query(
    `declare dump no scroll cursor for
     select to_json(array[${values.join(', ')}]::text[])::text as "row" from only ${pg.escapeIdentifier(name)}`,
  )
  for (let size = 8; ;) {
    const batch = await tx.query<{ row: string }>(`fetch ${size} from dump`)
    if (batch.length === 0) break
    yield batch.map(({ row }) => JSON.parse(row) as (string | null)[])
    const characters = batch.reduce((sum, { row }) => sum + row.length, 0)
    size = Math.min(size * 2, MOST_BATCH_ROWS, Math.ceil((size * BATCH_CHARACTERS) / characters))
  }
  await tx.query('close dump')
}

/** Writes the whole database, as it was at one instant, to a new file that only its owner can read. */
export function backup(db: Database, file: string, { onProgress }: DumpOptions = {}): Promise<DumpSummary> {
  return db.transaction(
    async (tx) => {
      await liftTimeouts(tx)
      const tables = await listTables(tx)
      let rows = 0
      async function* entries(): AsyncGenerator<DumpEntry> {
        for (const table of tables) {
          const columns = table.columns.map(({ name }) => name)
          for await (const batch of readBatches(tx, table)) {
            yield { kind: 'rows', table: table.name, columns, rows: batch }
            rows += batch.length
            onProgress?.({ table: table.name, rows })
          }
        }
        for (const sequence of await listSequences(tx)) yield { kind: 'sequence', ...sequence }
      }
      await writeDump(file, await appliedMigrations(tx), entries())
      return { rows }
    },
    { isolation: 'repeatable read' },
  )
}
