import type { Sql } from '../../db/database.js'
import type { App } from '../app.js'

/** From when runs are sure to be kept. Another server may have been set to keep less. */
export async function historyStart({ settings }: App, sql: Sql, now: number): Promise<number> {
  const [head] = await sql.query<{ trimmed: number | null }>('select history_from as trimmed from log_head')
  return Math.max(now - settings.keepRuns, head!.trimmed ?? -Infinity)
}
