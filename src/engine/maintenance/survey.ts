import type { Sql } from '../../db/database.js'

export interface Survey {
  nextRunAt: number | null
  reviewAt: number | null
  alarmAt: number | null
  overdueAt: number | null
  /** Null for none; otherwise the value means nothing. */
  queue: string | null
  limiter: string | null
  unmatched: number | null
  unfired: number | null
  unchecked: number | null
  unarchived: string | null
  undelivered: number | null
  /** The runs that were signalled after the given position, up to `position`. */
  signals: string[][] | null
  position: number
}

/** The first thing that waits for each background service. Every part is one index probe. */
export async function survey(sql: Sql, signalsAfter: number): Promise<Survey> {
  const [row] = await sql.query<Survey>(
    `select (select min(next_run_at) from activity_state) as "nextRunAt",
       (select min(review_at) from activity_state) as "reviewAt",
       (select min(alarm_at) from active_run) as "alarmAt",
       (select min(overdue_at) from activity_state) as "overdueAt",
       (select min(queue) from active_run where ready_at is not null and server_id is null) as queue,
       (select min(limiter) from active_run) as limiter,
       (select min(arrival) from trigger_event where not matched) as unmatched,
       (select min(arrival) from trigger_match) as unfired,
       (select min(arrival) from wait_check) as unchecked,
       (select id from active_run where finished_at is not null order by id limit 1) as unarchived,
       (select min(position) from alert_delivery) as undelivered,
       (select json_agg(signals) from log_entry where position > $1 and signals is not null) as signals,
       position from log_head`,
    [signalsAfter],
  )
  return row!
}
