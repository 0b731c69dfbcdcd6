import { backup as writeBackup } from '../../db/backup/backup.js'
import { readSettings } from '../../server/settings.js'
import { copyRows, placeOf, requireDatabase } from '../own-database.js'
import { counted, type Output, printResult } from '../terminal.js'

export async function backup(file: string, options: Output): Promise<void> {
  const settings = readSettings(process.env)
  requireDatabase(settings)
  const { rows } = await copyRows(settings, file, writeBackup)
  printResult(options, { file, rows }, () => `Wrote ${counted(rows, 'row')} of ${placeOf(settings)} to ${file}.`)
}
