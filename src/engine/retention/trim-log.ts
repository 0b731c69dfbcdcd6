import { fromMillis } from '../../db/bulk/table.js'
import type { Sql } from '../../db/database.js'

const BATCH = { entries: 1000, events: 100_000, bytes: 8 * 1024 * 1024 }

/** Removes the log's oldest entries from before `before`. Returns whether there may be more. */
export async function trimLog(sql: Sql, before: number): Promise<boolean> {
  const oldest = await sql.query<{ position: number; size: number; bytes: number; isOld: boolean }>(
    `select position, size, at < ${fromMillis('$1')} as "isOld",
       (select pg_column_size(events) from log_batch where id = batch_id) as bytes
     from log_entry order by position limit ${BATCH.entries}`,
    [before],
  )
  let [count, events, bytes] = [0, 0, 0]
  for (; oldest[count]?.isOld && events <= BATCH.events && bytes <= BATCH.bytes; count++) {
    events += oldest[count]!.size
    bytes += oldest[count]!.bytes
  }
  if (count === 0) return false
  const through = [oldest[count - 1]!.position]
  // First, so that no reader meets a silent gap.
  await sql.query('update log_head set trimmed_through = $1 where trimmed_through < $1', through)
  await sql.query(
    `with gone as (delete from log_entry where position <= $1 returning batch_id)
     delete from log_batch where id = any(array(select batch_id from gone))`,
    through,
  )
  return oldest[count]?.isOld ?? count === BATCH.entries
}
