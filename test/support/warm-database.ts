// Starting the embedded database costs several times what most tests do, so one that a test is done with is emptied
// and kept running for the next.
import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import pg from 'pg'
import { onTestFinished } from 'vitest'
import { commonSettings } from '../../src/db/driver/backend.js'
import { openBackend } from '../../src/db/open-backend.js'
import { type FreshDatabase, migratedDatabase, postgresUrl, removeFolder } from './database.js'

/** Differs after a change of the schema, which emptying would not undo. */
const FINGERPRINT = `
  select (select sum(hashtext(relname)) from pg_class), (select count(*) from pg_db_role_setting),
         (select sum(xmin::text::bigint) from (
            select xmin from pg_attribute where attrelid > 16383 union all select xmin from pg_constraint
            union all select xmin from pg_trigger union all select xmin from pg_proc where oid > 16383) changes)`
const USED_TABLES = `
  select oid::regclass::text, pg_total_relation_size(oid) > 2 ^ 20 from pg_class
  where relkind = 'r' and relnamespace = 'public'::regnamespace and pg_relation_size(oid) > 0`
const FORGET_STATISTICS = `
  delete from pg_statistic where starelid > 16383;
  update pg_class set relpages = 0, reltuples = -1, relallvisible = 0
    where relnamespace = 'public'::regnamespace and relkind = 'r' and reltuples >= 0;
  select pg_stat_reset()`
const SEQUENCES = `
  select format('select setval(%L, %s, %L)', sequencename, coalesce(last_value, start_value), last_value is not null)
  from pg_sequences`

/** Gives each statement's rows, as arrays, on a connection of its own. */
async function using(backend, work) {
  const client = new pg.Client(backend.config)
  await client.connect()
  const query = async (text: string) => (await client.query({ text, rowMode: 'array' })).rows
  return work(query).finally(() => client.end())
}

async function empty(query) {
  const used = await query(USED_TABLES)
  const tables = used.map(([table]) => table)
  if (used.some(([, isLarge]) => isLarge)) return query(`truncate ${tables} cascade`)
  // Ten times as quick, since `truncate` builds each index anew. The vacuum makes the next rows lie in their order.
  await query(tables.map((table) => `delete from ${table}`).join(';'))
  await query(`vacuum (index_cleanup on, skip_database_stats) ${tables}`)
}

/** Notes how the database is now. The result puts it back so, and says whether it could. */
function snapshotOf(backend): Promise<() => Promise<boolean>> {
  return using(backend, async (query) => {
    const fingerprint = String(await query(FINGERPRINT))
    const refill = (await query(SEQUENCES)).flat()
    for (const [table] of await query(USED_TABLES)) {
      const [[rows]] = await query(`select quote_literal(coalesce(array_agg(each), '{}')) from ${table} each`)
      refill.push(`insert into ${table} overriding system value select * from unnest(${rows}::${table}[])`)
    }
    return () =>
      using(backend, async (query) => {
        if (String(await query(FINGERPRINT)) !== fingerprint) return false
        await query('set session_replication_role = replica; set synchronous_commit = off')
        await empty(query)
        await query([...refill, FORGET_STATISTICS].join(';'))
        return true
      })
  })
}

const idle: WarmDatabase[] = []
/** By folder, those that are lent and running, or that their server has yet to open. */
const lent = new Map<string, WarmDatabase>()

class WarmDatabase {
  backend
  restore: () => Promise<boolean>
  /** Until this is set, a server that stops closes the database, as a test that opens the folder again expects. */
  done = false

  constructor(readonly cold: FreshDatabase) {}

  async open(serverId: string, log) {
    if (!this.backend) {
      this.backend = await openBackend({ dataDir: this.cold.dataDir, serverId, log })
      await this.backend.ready
      this.restore = await snapshotOf(this.backend)
    }
    // It ends with this process, so it has no crash to survive.
    const settings = { ...commonSettings(serverId), synchronous_commit: 'off' }
    return { ...this.backend, settings, close: async () => this.done || this.close() }
  }

  async close() {
    await this.backend?.close()
    this.backend = undefined
  }

  async giveBack() {
    const { dataDir } = this.cold
    lent.delete(dataDir)
    if (!this.backend || !(await this.restore())) return this.close().then(this.cold.drop)
    const leftovers = (await readdir(dataDir)).filter((name) => !['database', 'lock'].includes(name))
    await Promise.all(leftovers.map((name) => removeFolder(join(dataDir, name))))
    idle.push(this)
  }
}

/** A migrated embedded database for a server in this process. Call `done` before the last stop of that server. */
export async function warmDatabase(): Promise<FreshDatabase & { done(): void }> {
  const warm = idle.pop() ?? new WarmDatabase(await migratedDatabase())
  const { dataDir } = warm.cold
  warm.done = false
  lent.set(dataDir, warm)
  let givenBack: Promise<void> | undefined
  return {
    dataDir,
    done: () => void (givenBack || (warm.done = true)),
    drop: () => (givenBack ??= warm.giveBack()),
  }
}

/** A migrated database for this test. Like PostgreSQL, it runs on while servers in this process stop and start. */
export async function runningDatabase(): Promise<FreshDatabase> {
  const database = await (postgresUrl ? migratedDatabase() : warmDatabase())
  database.done?.()
  onTestFinished(database.drop)
  return database
}

/** As `openBackend`, but a database that is lent from here is not started again. */
export function openWarmBackend(options) {
  const warm = lent.get(options.dataDir)
  if (!warm?.done) lent.delete(options.dataDir)
  return warm && !options.url ? warm.open(options.serverId, options.log) : openBackend(options)
}
