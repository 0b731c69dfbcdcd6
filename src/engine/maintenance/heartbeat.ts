import { isDatabaseAway } from '../../db/errors.js'
import { refuseIncompatible } from '../../db/migrations/records.js'
import type { Dispatcher } from '../dispatch/dispatcher.js'
import type { Runtime } from '../runtime.js'

const BEATS_PER_LEASE = 4
/** A lease that ends far later than this server's, `$2`, was taken while the clock was ahead. */
const SEEMS_DEAD = `lease_expires_at not between clock_timestamp() and clock_timestamp() + interval '10 min' + $2::float8 * interval '10 ms'`

/**
 * One heartbeat row covers all the runs that this server holds. Leases run on real time, by the database's clock there
 * and the monotonic clock here, because they measure how long a process has been silent.
 */
export class Lease {
  private validUntil = 0
  /** Since when its heartbeats have come through without a lapse. */
  private connectedSince = Infinity
  private registered = false
  private beats = 0
  private timer?: NodeJS.Timeout
  private beating?: Promise<void>
  private stopped = false

  constructor(
    private readonly runtime: Runtime,
    private readonly dispatcher: Dispatcher,
    private readonly listener: { rescue(): void; renewed(): void },
  ) {}

  get isValid(): boolean {
    return performance.now() < this.validUntil
  }

  async start(): Promise<void> {
    const { db } = this.runtime
    // The embedded database has one server at a time, so any other in it is dead.
    if (db.kind === 'embedded') await db.query('delete from server')
    await this.beat()
    this.schedule(false)
  }

  close(): void {
    this.stopped = true
    clearTimeout(this.timer)
  }

  /** Gives up the lease, so that others need not wait for it to lapse. */
  async stop(): Promise<void> {
    this.close()
    await this.beating
    await this.runtime.db.lifeline.query('delete from server where id = $1', [this.runtime.serverId])
  }

  private schedule(failed: boolean): void {
    const { settings, log } = this.runtime
    const gap = settings.lease / BEATS_PER_LEASE
    if (this.stopped) return
    this.timer = setTimeout(
      () => {
        this.beating = this.beat().then(
          () => this.schedule(false),
          (error: unknown) => {
            this.connectedSince = Infinity
            log[isDatabaseAway(error) && failed ? 'debug' : 'warn']({ err: error }, 'The lease could not be renewed')
            this.schedule(true)
          },
        )
      },
      failed ? Math.min(gap, 500) : gap,
    )
  }

  private async beat(): Promise<void> {
    const { serverId, settings, executor, log } = this.runtime
    const db = this.runtime.db.lifeline
    const sent = performance.now()
    const expiry = "clock_timestamp() + $2::float8 * interval '1 ms'"
    const renewed = await db.query<{ seemedDead: boolean }>(
      `update server set lease_expires_at = ${expiry} where id = $1
       returning (select ${SEEMS_DEAD} from server where id = $1) as "seemedDead"`,
      [serverId, settings.lease],
    )
    if (renewed.length === 0) {
      if (this.registered)
        log.warn('This server was silent for longer than its lease, and others have taken over its runs')
      this.validUntil = 0
      this.dispatcher.forgetAll()
      await db.query(`insert into server (id, lease_expires_at, actions) values ($1, ${expiry}, $3)`, [
        serverId,
        settings.lease,
        JSON.stringify(executor.actions),
      ])
    }
    this.registered = true
    const lapsed = !this.isValid
    // A breaking migration waits for every lease, but may have begun while this server had none.
    if (lapsed) await refuseIncompatible(db)
    this.validUntil = sent + settings.lease
    // If it only seemed so, the database's clock was set, and the others seem so too.
    this.connectedSince =
      lapsed || renewed[0]?.seemedDead ? performance.now() : Math.min(this.connectedSince, performance.now())
    if (lapsed) this.listener.renewed()
    // After an outage of the database, everybody's lease has lapsed: they get a whole lease to renew it.
    const reaped = performance.now() - this.connectedSince >= settings.lease && (await this.reap())
    if (lapsed || reaped || ++this.beats % BEATS_PER_LEASE === 0) this.listener.rescue()
  }

  private async reap(): Promise<boolean> {
    const { serverId, settings, log } = this.runtime
    const db = this.runtime.db.lifeline
    const values = [serverId, settings.lease]
    const expired = `from server where ${SEEMS_DEAD} and id <> $1`
    if ((await db.query(`select ${expired}`, values)).length === 0) return false
    // A frozen server keeps its locks past every timeout.
    await db
      .query(
        `select pg_terminate_backend(pid) from pg_stat_activity where application_name in (select 'punctual:' || id ${expired})`,
        values,
      )
      .catch((error: unknown) => log.warn({ err: error }, "A dead server's connections could not be ended"))
    const dead = await db.query<{ id: string }>(`delete ${expired} returning id`, values)
    for (const { id } of dead) log.warn({ serverId: id }, 'A server has lost its lease, and its runs are recovered')
    return dead.length > 0
  }
}
