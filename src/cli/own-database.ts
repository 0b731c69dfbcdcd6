// For the commands that open the database themselves.
import { randomUUID } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { DumpOptions } from '../db/backup/backup.js'
import { type Database, openDatabase } from '../db/database.js'
import { databaseFolderOf } from '../db/embedded/data-folder.js'
import { createLog } from '../server/log.js'
import type { Settings } from '../server/settings.js'
import { counted, progress } from './terminal.js'
import './v8-flags.js'

/** Opening one that is not there would make it. */
export function requireDatabase(settings: Settings): void {
  if (settings.databaseUrl || existsSync(databaseFolderOf(settings.dataDir))) return
  throw new Error(
    `There is no database in ${settings.dataDir}. Run this where the server runs, or set PUNCTUAL_DATA_DIR or DATABASE_URL.`,
  )
}

export const placeOf = ({ databaseUrl, dataDir }: Settings) =>
  databaseUrl ? 'PostgreSQL' : `the embedded database in ${dataDir}`

/** Opens the database, which migrates it, for as long as `work` takes. */
export async function withDatabase<Result>(
  { databaseUrl: url, dataDir, schema }: Settings,
  work: (db: Database, applied: string[]) => Promise<Result>,
): Promise<Result> {
  progress('Opening the database')
  const log = await createLog('error')
  const applied: string[] = []
  const migrationListener = { onProgress: progress, onApplied: (name: string) => applied.push(name) }
  const db = await openDatabase({ url, dataDir, schema, serverId: randomUUID(), log, migrationListener })
  try {
    return await work(db, applied)
  } finally {
    await db.close()
  }
}

export function copyRows<Summary>(
  settings: Settings,
  file: string,
  copy: (db: Database, file: string, options: DumpOptions) => Promise<Summary>,
): Promise<Summary> {
  return withDatabase(settings, (db) =>
    copy(db, file, {
      onProgress: ({ rows, table }) => progress(`Copied ${counted(rows, 'row')}, now of ${table}`),
      onMigrationProgress: progress,
    }),
  )
}
