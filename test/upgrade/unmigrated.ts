import { migrations } from '../../migrations/index.js'
import { readDumpEntries, readDumpMigrations } from '../../src/db/backup/dump-file.js'
import { listTables } from '../../src/db/backup/schema-catalog.js'
import { asVersion } from '../db/later-migrations.js'
import { connect, place } from '../db/open.js'

/** A database as the release that wrote this backup had it: its rows, under its migrations alone. Then `more` is run. */
export async function unmigrated(backup: string, more = 'select') {
  const database = await place()
  const level = await readDumpMigrations(backup)
  const db = await asVersion(
    migrations.filter(({ name }) => level.includes(name)),
    () => connect(database),
  )
  const tables = await listTables(db)
  await db.query(`truncate ${tables.map(({ name }) => name)}`)
  for await (const entry of readDumpEntries(backup)) {
    if (entry.kind === 'sequence') {
      await db.query('select setval($1, $2)', [entry.name, entry.value])
      continue
    }
    const parameters = entry.columns.map((_, index) => `$${index + 1}`)
    for (const row of entry.rows)
      await db.query(`insert into ${entry.table} (${entry.columns}) values (${parameters})`, row)
  }
  await db.query(more)
  await db.close()
  return database
}
