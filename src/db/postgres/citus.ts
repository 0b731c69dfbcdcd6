import type { Logger } from 'pino'
import type { Database } from '../database.js'
import { liftTimeouts } from '../driver/transaction.js'
import { lockMigrations } from '../migrate.js'
import type { Sql } from '../sql.js'

/** What grows with time. All that is locked or counted stays on the coordinator. */
const DISTRIBUTED = ['run_history', 'past_attempt', 'run_log']

async function undistributedTables(sql: Sql): Promise<string[]> {
  if ((await sql.query("select from pg_extension where extname = 'citus'")).length === 0) return []
  const rows = await sql.query<{ name: string }>(
    `select name from unnest($1::text[]) name
     where not exists (select from pg_dist_partition where logicalrelid = name::regclass)
       and exists (select from pg_dist_node where groupid <> 0 and isactive and noderole = 'primary' and shouldhaveshards)`,
    [DISTRIBUTED],
  )
  return rows.map(({ name }) => name)
}

/** Spreads the history over Citus's workers, if there are any, and has the servers' statements suit where it lies. */
export async function distributeHistory(db: Database, log: Logger): Promise<void> {
  const tables = await undistributedTables(db)
  if (tables.length === 0) return
  log.info('Distributing the history over the Citus workers')
  // First, since those statements work on ordinary tables too, and servers that are running need a moment to hear of it.
  await db.query(`with head as (update archive_head set is_distributed = true where not is_distributed returning 1)
    update log_head set config_version = config_version + 1 where exists (select from head)`)
  for (const table of tables) {
    await db.transaction(async (tx) => {
      await liftTimeouts(tx)
      await lockMigrations(tx)
      if (!(await undistributedTables(tx)).includes(table)) return
      await tx.query("select create_distributed_table($1, 'activity_id')", [table])
      await tx.query('select truncate_local_data_after_distributing_table($1)', [table])
    })
  }
}
