import type { Sql } from '../../db/database.js'

const READY = 'ready_at is not null and server_id is null and id <> all($1::uuid[])'

/** Each queue that has runs which nobody holds, and when its first is ready. One index probe for each queue. */
export const readyQueues = (sql: Sql, except: string[]) =>
  sql.query<{ queue: string; readyAt: number }>(
    `with recursive queues as (
       (select queue, ready_at from active_run where ${READY} order by queue, ready_at limit 1)
       union all
       select next.* from queues cross join lateral (
         select queue, ready_at from active_run where ${READY} and queue > queues.queue
         order by queue, ready_at limit 1
       ) next
     ) select queue, ready_at as "readyAt" from queues order by ready_at`,
    [except],
  )
