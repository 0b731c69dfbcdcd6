import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'
import { DatabaseAwayError, reasonOf } from '../errors.js'
import type { Bound } from '../sql.js'
import type { Backend } from './backend.js'
import { Connection, type Results } from './connection.js'

const WAIT_FOR_CONNECTION_MS = 30_000
const IDLE_CONNECTION_MS = 300_000
const DRAIN_MS = 5000

export type PooledConnection = Connection & pg.PoolClient

export interface PoolStats {
  used: number
  free: number
  waiting: number
}

function applySettings(settings: Record<string, string>, transactionOnly: boolean): string {
  const calls = Object.entries(settings).map(
    ([name, value]) => `set_config('${name}', ${pg.escapeLiteral(value)}, ${transactionOnly})`,
  )
  return `select ${calls.join(', ')}`
}

/** The connections that raw SQL and MikroORM share. */
export class Pool {
  /** What must run at the start of each transaction, explicit or not. */
  readonly prefix: readonly Bound[]
  private readonly pool: pg.Pool
  private readonly open = new Set<Connection>()
  private lastHangAt = 0
  private closing = false

  constructor(
    private readonly backend: Backend,
    size = backend.poolSize,
  ) {
    const settings = applySettings(backend.settings, backend.behindPooler)
    this.prefix = backend.behindPooler ? [{ text: settings }] : []
    this.pool = new pg.Pool({
      Client: class extends Connection {
        constructor() {
          super(backend.config)
        }
      },
      max: size,
      min: 1,
      idleTimeoutMillis: IDLE_CONNECTION_MS,
      connectionTimeoutMillis: WAIT_FOR_CONNECTION_MS,
      onConnect: async (client) => {
        const connection = client as Connection
        this.open.add(connection)
        connection.once('end', () => this.open.delete(connection))
        backend.watch(connection, () => (this.lastHangAt = performance.now()))
        if (!backend.behindPooler) await connection.rows(settings)
      },
    })
    // The pool has already dropped the idle connection that failed, and opens another when one is needed.
    this.pool.on('error', () => {})
  }

  async acquire(): Promise<PooledConnection> {
    for (;;) {
      if (this.closing) throw new DatabaseAwayError('The database has been closed.')
      const connection = (await this.pool.connect().catch((cause: unknown) => {
        throw new DatabaseAwayError(`No connection to the database: ${reasonOf(cause)}`, { cause })
      })) as PooledConnection
      // What silenced one connection has probably silenced the idle ones, and each would take seconds to find out.
      if (connection.openedAt < this.lastHangAt) connection.abandon('another connection hung')
      if (!connection.failure) return connection
      this.release(connection)
    }
  }

  release(connection: PooledConnection): void {
    connection.release(connection.failure)
  }

  /** A pooler keeps no prepared statements. */
  sendable(statements: Bound[]): Bound[] {
    return this.backend.behindPooler
      ? statements.map(({ text, name, values = name ? [] : undefined }) => ({ text, values }))
      : statements
  }

  /** Runs a statement that commits by itself. One that PostgreSQL refuses in a transaction must go without a prefix. */
  async send(statement: Bound, prefix = this.prefix): Promise<Results> {
    const connection = await this.acquire()
    try {
      const results = await connection.send({ statements: this.sendable([...prefix, statement]) })
      return results.slice(prefix.length) as Results
    } finally {
      this.release(connection)
    }
  }

  stats(): PoolStats {
    const { totalCount, idleCount, waitingCount } = this.pool
    return { used: totalCount - idleCount, free: idleCount, waiting: waitingCount }
  }

  get idle(): boolean {
    const { used, waiting } = this.stats()
    return used + waiting === 0
  }

  /** Gives the work in hand a few seconds, and cuts off what is left. */
  async close(): Promise<void> {
    this.closing = true
    const deadline = performance.now() + DRAIN_MS
    while (!this.idle && performance.now() < deadline) await sleep(5)
    // Not awaited: it never ends while a transaction's callback holds on to its connection.
    void this.pool.end()
    for (const connection of this.open) connection.abandon('the database has been closed')
  }
}
