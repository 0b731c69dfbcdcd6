import { restore as readBackup } from '../../db/backup/backup.js'
import { readDumpMigrations } from '../../db/backup/dump-file.js'
import { readSettings } from '../../server/settings.js'
import { copyRows, placeOf } from '../own-database.js'
import { counted, note, type Output, printResult } from '../terminal.js'

export async function restore(file: string, options: Output): Promise<void> {
  const settings = readSettings(process.env)
  // First, so that a mistyped name leaves no new database behind.
  await readDumpMigrations(file)
  const { rows, leftOut } = await copyRows(settings, file, readBackup)
  printResult(options, { file, rows }, () => `Restored ${counted(rows, 'row')} from ${file} into ${placeOf(settings)}.`)
  if (leftOut.length > 0) note(`Left out, as not Punctual's: ${leftOut.join(', ')}.`)
}
