import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { leanRun } from '../unit-of-work/documents.js'

/** Locks the runs that have been ready longest, up to a number for each queue and `limit` in all. */
export const lockReady = (sql: Sql, wanted: Map<string, number>, limit: number, now: number, except: string[] = []) =>
  sql.query<ActiveRun>(
    `select ${leanRun('r')} from unnest($1::text[], $2::int[]) w(queue, most) cross join lateral (
       select * from active_run where queue = w.queue and ready_at <= ${fromMillis('$3')} and server_id is null and id <> all($5::uuid[])
       order by ready_at, id limit least(w.most, $4) for no key update skip locked
     ) r order by r.ready_at, r.id limit $4`,
    [[...wanted.keys()], [...wanted.values()], now, limit, except],
  )
