import { raw } from '@mikro-orm/core'
import type { Database } from '../../db/database.js'
import { LogBatch, LogEntry, LogHead } from '../../db/entities/log.js'

const BATCH = { entries: 1000, events: 100_000, bytes: 8 * 1024 * 1024 }

/** Removes the log's oldest entries from before `before`. Returns whether there may be more. */
export async function trimLog(db: Database, before: number): Promise<boolean> {
  const entries = await db.em
    .createQueryBuilder(LogEntry)
    .select([
      'position',
      'size',
      'at',
      'batchId',
      raw('(select pg_column_size(events) from log_batch where id = batch_id) as bytes'),
    ])
    .orderBy({ position: 'asc' })
    .limit(BATCH.entries)
    .execute<(LogEntry & { bytes: number })[]>()
  const oldest = entries.map((entry) => ({ ...entry, isOld: entry.at < before }))
  let [count, events, bytes] = [0, 0, 0]
  for (; oldest[count]?.isOld && events <= BATCH.events && bytes <= BATCH.bytes; count++) {
    events += oldest[count]!.size
    bytes += oldest[count]!.bytes
  }
  if (count === 0) return false
  const through = oldest[count - 1]!.position
  // First, so that no reader meets a silent gap.
  await db.em.nativeUpdate(LogHead, { trimmedThrough: { $lt: through } }, { trimmedThrough: through })
  await db.transaction(async ({ em }) => {
    await em.nativeDelete(LogEntry, { position: { $lte: through } })
    await em.nativeDelete(LogBatch, { id: oldest.slice(0, count).map(({ batchId }) => batchId) })
  })
  return oldest[count]?.isOld ?? count === BATCH.entries
}
