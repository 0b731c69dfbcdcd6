import { distributeHistory } from '../../db/postgres/citus.js'
import { createLog } from '../../server/log.js'
import { readSettings } from '../../server/settings.js'
import { placeOf, requireDatabase, withDatabase } from '../own-database.js'
import { type Output, printResult } from '../terminal.js'

export async function migrate(options: Output): Promise<void> {
  const settings = readSettings(process.env)
  requireDatabase(settings)
  const applied = await withDatabase(settings, async (db, names) => {
    await distributeHistory(db, await createLog(settings.logLevel))
    return names
  })
  printResult(options, { applied }, () =>
    applied.length > 0
      ? `Applied ${applied.join(', ')} to ${placeOf(settings)}.`
      : `There is no migration to apply to ${placeOf(settings)}.`,
  )
}
