import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import { connectAlone, type Connection } from '../driver/connection.js'
import { PATIENCE_MS } from './hang-watch.js'

const RETRY_MS = 500

const TERMINATE = `
  select pg_terminate_backend(pid) from pg_stat_activity
  where application_name = $1 and pid = any($2::int[]) and pid <> pg_backend_pid()`

/**
 * Ends the sessions of this server's failed connections. PostgreSQL may never hear that their client has gone, so each
 * would keep its locks until a timeout, and those that wait for a lock would then take it and do the same, in turn.
 */
export class StraySessions {
  private readonly open = new Set<Connection>()
  private readonly pids = new Set<number>()
  private closed = false

  constructor(
    private readonly config: pg.ClientConfig,
    /** The application name of this server's sessions. */
    private readonly name: string,
  ) {}

  watch(connection: Connection): void {
    this.open.add(connection)
    connection.once('end', () => {
      this.open.delete(connection)
      if (!connection.failure || this.closed) return
      const idle = this.pids.size === 0
      this.pids.add(connection.processID)
      if (idle) void this.endAll()
    })
  }

  /** Tries once more, since no other server looks after the sessions of one that has given up its lease. */
  async close(): Promise<void> {
    this.closed = true
    for (const { busy, processID } of this.open) if (busy) this.pids.add(processID)
    if (this.pids.size > 0) await this.end().catch(() => {})
  }

  private async endAll(): Promise<void> {
    while (this.pids.size > 0 && !this.closed) await this.end().catch(() => sleep(RETRY_MS, undefined, { ref: false }))
  }

  private async end(): Promise<void> {
    const connection = await connectAlone(this.config, PATIENCE_MS)
    const pids = [...this.pids]
    await connection.rows(TERMINATE, [this.name, pids]).finally(() => connection.hangUp())
    for (const pid of pids) this.pids.delete(pid)
  }
}
