import { inBoth } from '../db/run-tables.js'
import type { App } from '../services/app.js'
import type { TestRun } from './types.js'

export async function listRuns({ db, configCache }: App): Promise<TestRun[]> {
  const runs = inBoth(
    configCache,
    ({ from }) =>
      `select id, activity_id, status, scheduled_at, attempt, output, error from ${from} r where parent_id is null`,
  )
  const rows = await db.query<Omit<TestRun, 'scheduledAt'> & { scheduledAt: number }>(
    `select r.id, a.action, a.key, r.status, r.scheduled_at as "scheduledAt", r.attempt, r.output, r.error
     from ${runs} r join activity a on a.id = r.activity_id order by r.scheduled_at, r.id`,
  )
  return rows.map((row) => ({ ...row, scheduledAt: new Date(row.scheduledAt) }))
}
