import type { Logger } from 'pino'
import type { PoolStats } from '../driver/pool.js'
import { isDatabaseAway, reasonOf } from '../errors.js'
import type { Sql } from '../sql.js'

const STEP_EVERY_MS = 1000
/** Upkeep holds up the only connection, so it lets a burst pass first, but not a load that never ends. */
const LONGEST_DEFERRAL_STEPS = 3
const CHECKPOINT_BYTES = 64 * 2 ** 20
const CHECKPOINT_SECONDS = 300

const READ_LOG = {
  name: 'upkeep_read_log',
  text: `
    select pg_current_wal_insert_lsn()::text as position,
           pg_current_wal_insert_lsn() - redo_lsn > ${CHECKPOINT_BYTES}
             or checkpoint_time < now() - interval '${CHECKPOINT_SECONDS} seconds' as "checkpointDue",
           pg_stat_force_next_flush()
    from pg_control_checkpoint()`,
}

// Autovacuum's rules, with one more: a crash clears the counters, so a table that has doubled is analysed anyway.
const FIND_TABLES = {
  name: 'upkeep_find_tables',
  text: `
    select * from (
      select oid::regclass::text as name,
             pg_stat_get_dead_tuples(oid) > 1000 + 0.2 * reltuples
               or pg_stat_get_ins_since_vacuum(oid) > 10000 + 0.2 * reltuples
               or greatest(age(relfrozenxid), mxid_age(relminmxid)) > 150000000 as "vacuum",
             relnamespace = current_schema()::regnamespace
               and (pg_stat_get_mod_since_analyze(oid) > 500 + 0.2 * reltuples
                 or pg_relation_size(oid) / 8192 > 16 + 2 * relpages) as "analyze"
      from pg_class where relkind in ('r', 'm', 't')
    ) tables where "vacuum" or "analyze"`,
}

/** Does for the embedded database what PostgreSQL's background processes would: vacuum, analyse and checkpoint. */
export class Upkeep {
  private readonly timer = setInterval(() => void this.tick(), STEP_EVERY_MS).unref()
  private position: string | undefined
  private deferrals = 0
  private working = false

  constructor(
    private readonly db: Pick<Sql, 'query'> & { poolStats(): PoolStats },
    private readonly log: Logger,
  ) {}

  stop(): void {
    clearInterval(this.timer)
  }

  private async tick(): Promise<void> {
    if (this.working || (this.db.poolStats().used > 0 && this.deferrals++ < LONGEST_DEFERRAL_STEPS)) return
    this.deferrals = 0
    this.working = true
    await this.step().catch(this.report)
    this.working = false
  }

  private readonly report = (error: unknown) => {
    if (!isDatabaseAway(error)) this.log.warn(`The embedded database's upkeep failed: ${reasonOf(error)}`)
  }

  private async step(): Promise<void> {
    const [log] = await this.db.query<{ position: string; checkpointDue: boolean }>(READ_LOG)
    if (!log || log.position === this.position) return
    this.position = log.position
    // First, because it frees the space that the rest may need.
    if (log.checkpointDue) await this.db.query('checkpoint')
    const tables = await this.db.query<{ name: string; vacuum: boolean; analyze: boolean }>(FIND_TABLES)
    for (const { name, vacuum, analyze } of tables) {
      // On a full disk one table may fail while another would give space back.
      await this.db.query(`${vacuum ? 'vacuum' : ''} ${analyze ? 'analyze' : ''} ${name}`).catch(this.report)
    }
  }
}
