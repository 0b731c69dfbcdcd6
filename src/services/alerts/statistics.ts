import type { AlertKind } from '../../model/enums.js'
import type { App } from '../app.js'

/** Each is a series of its own in whatever scrapes them. */
const MOST_SUCCESSES = 10_000

export interface AlertStatistics {
  open: Partial<Record<AlertKind, number>> | null
  waitingDeliveries: number
  /** Of the activities that have `succeedWithin`, those whose last success is oldest. */
  successes: { id: string; key: string | null; nodePath: string; at: number }[]
}

export async function readAlertStatistics({ db }: App): Promise<AlertStatistics> {
  const [counts] = await db.query<Omit<AlertStatistics, 'successes'>>(
    `select (select json_object_agg(kind, count) from (
         select kind, count(*) from alert where resolved_at is null group by kind
       ) kinds) as open,
       (select count(*) from alert_delivery) as "waitingDeliveries"`,
  )
  const successes = await db.query<AlertStatistics['successes'][number]>(
    `select id, key, node_path as "nodePath", succeeded_at as at from activity join (
       select id, succeeded_at from activity_state where succeeded_at is not null order by 2 limit ${MOST_SUCCESSES}
     ) oldest using (id)`,
  )
  return { ...counts!, successes }
}
