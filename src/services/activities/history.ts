import type { Sql } from '../../db/database.js'
import { LogHead } from '../../db/entities/log.js'
import type { App } from '../app.js'

/** From when runs are sure to be kept. Another server may have been set to keep less. */
export async function historyStart({ settings }: App, sql: Sql, now: number): Promise<number> {
  const { historyFrom } = await sql.em.findOneOrFail(LogHead, 1, { fields: ['historyFrom'] })
  return Math.max(now - settings.keepRuns, historyFrom ?? -Infinity)
}
