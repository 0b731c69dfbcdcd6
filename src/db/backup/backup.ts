import type { Database } from '../database.js'
import { liftTimeouts } from '../driver/transaction.js'
import { appliedMigrations, refuseNewer } from '../migrations/records.js'
import { snapshotConditions } from './distributed-history.js'
import { type DumpEntry, type DumpOptions, type DumpSummary, writeDump } from './dump-file.js'
import { readBatches } from './read-batches.js'
import { listOwnTables, listSequences } from './schema-catalog.js'

export type { DumpOptions, DumpProgress, DumpSummary } from './dump-file.js'
export { restore } from './restore.js'

/** Writes all of Punctual's tables, as they were at one instant, to a new file that only its owner can read. */
export function backup(db: Database, file: string, { onProgress }: DumpOptions = {}): Promise<DumpSummary> {
  return db.transaction(
    async (tx) => {
      await liftTimeouts(tx)
      const level = await appliedMigrations(tx)
      // A server can do without a newer version's tables, but a backup would not be whole.
      refuseNewer('The database', level)
      const tables = await listOwnTables(tx, db.orm)
      const conditions = await snapshotConditions(tx)
      let rows = 0
      async function* entries(): AsyncGenerator<DumpEntry> {
        for (const table of tables) {
          const columns = table.columns.map(({ name }) => name)
          for await (const batch of readBatches(tx, table, conditions[table.name])) {
            yield { kind: 'rows', table: table.name, columns, rows: batch }
            rows += batch.length
            onProgress?.({ table: table.name, rows })
          }
        }
        for (const { name, value } of await listSequences(tx, tables)) {
          if (value !== null) yield { kind: 'sequence', name, value }
        }
      }
      await writeDump(file, level, entries())
      return { rows }
    },
    { isolation: 'repeatable read' },
  )
}
