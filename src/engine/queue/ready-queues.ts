import type { Sql } from '../../db/database.js'

const READY = 'ready_at is not null and server_id is null and id <> all($1::uuid[])'

/** Each lane that has runs which nobody holds, and when its first is ready. One index probe for each lane. */
export const readyLanes = (sql: Sql, except: string[]) =>
  sql.query<{ lane: string; readyAt: number }>(
    `with recursive lanes as (
       (select lane, ready_at from run where ${READY} order by lane, ready_at limit 1)
       union all
       select next.* from lanes cross join lateral (
         select lane, ready_at from run where ${READY} and lane > lanes.lane
         order by lane, ready_at limit 1
       ) next
     ) select lane, ready_at as "readyAt" from lanes order by ready_at`,
    [except],
  )
