import { setTimeout as sleep } from 'node:timers/promises'
import type { EntityManager } from '@mikro-orm/postgresql'
import type { Results } from './connection.js'
import { CommitUnknownError, errorCode, isDatabaseAway } from './errors.js'
import type { Pool, PooledConnection } from './pool.js'
import type { Statement, Transaction, TransactionOptions } from './sql.js'

const DEADLOCK = '40P01'
const ALREADY_ABORTED = '25P02'
const DEADLOCK_TRIES = 10

export function lastRows<Row>(results: Results): Row[] {
  return (results.at(-1) ?? results[0]).rows as Row[]
}

/** A transaction that holds a connection from its start to its commit or rollback. */
export class OpenTransaction implements Transaction {
  committed = false
  private connection: PooledConnection | undefined
  private begun = false
  private readonly opening: readonly string[]
  private turn: Promise<unknown> = Promise.resolve()
  private ending: Promise<unknown> | undefined
  private abortedBy: unknown
  private fork: EntityManager | undefined

  private constructor(
    private readonly pool: Pool,
    connection: PooledConnection,
    private readonly root: EntityManager,
    { isolation = 'read committed' }: TransactionOptions,
  ) {
    this.connection = connection
    this.opening = [`begin isolation level ${isolation}`, ...pool.prefix]
  }

  static async start(pool: Pool, root: EntityManager, options: TransactionOptions = {}): Promise<OpenTransaction> {
    return new OpenTransaction(pool, await pool.acquire(), root, options)
  }

  get em(): EntityManager {
    if (!this.fork) {
      this.fork = this.root.fork()
      this.fork.setTransactionContext(this)
    }
    return this.fork
  }

  async query<Row>(statement: string | Statement, values?: unknown[]): Promise<Row[]> {
    return lastRows(await this.send(statement, values))
  }

  send(statement: string | Statement, values?: unknown[]): Promise<Results> {
    return this.inTurn((connection) => this.sendOn(connection, statement, values))
  }

  commit<Row>(last: string): Promise<Row[]> {
    const committing = this.inTurn(async (connection) => {
      try {
        return await this.commitOn<Row>(connection, last)
      } finally {
        await this.leave(connection)
      }
    })
    this.ending ??= committing
    return committing
  }

  /** Commits, or repeats the outcome of the commit that was already asked for. */
  async finish(): Promise<void> {
    await (this.ending ?? this.commit(''))
  }

  /** Never fails, and does nothing once the transaction has ended. */
  async rollback(): Promise<void> {
    await this.inTurn((connection) => this.leave(connection)).catch(() => {})
  }

  /** Statements that are asked for together run one after the other, and none runs after the end. */
  private inTurn<T>(step: (connection: PooledConnection) => Promise<T>): Promise<T> {
    const result = this.turn.then(() => {
      if (!this.connection) throw new Error('This transaction has ended. Use the database, or a new transaction.')
      return step(this.connection)
    })
    this.turn = result.catch(() => {})
    return result
  }

  private async sendOn(connection: PooledConnection, statement: string | Statement, values?: unknown[]) {
    // A syntax error keeps the BEGIN before it from running, and what follows must not commit without it.
    if (!this.begun && this.abortedBy) throw this.abortedBy
    const request = this.pool.request(statement, values, this.begun ? [] : this.opening)
    request.onPrefixDone = () => (this.begun = true)
    try {
      return await connection.send(request)
    } catch (error) {
      if (errorCode(error) !== ALREADY_ABORTED) this.abortedBy = error
      throw this.abortedBy ?? error
    }
  }

  private async commitOn<Row>(connection: PooledConnection, last: string): Promise<Row[]> {
    if (connection.failure) throw connection.failure
    let rows: Row[] = []
    if (this.begun || this.abortedBy || last !== '') {
      // The line break ends a comment that `last` may end in.
      const results = await this.sendOn(connection, `${last}\n;commit`).catch((error: unknown) => {
        throw isDatabaseAway(error) ? new CommitUnknownError(error) : error
      })
      // After a failed statement, PostgreSQL answers COMMIT by rolling back, and calls that no error.
      if (results.at(-1)?.command !== 'COMMIT') throw this.abortedBy
      rows = results[0].rows as Row[]
    }
    this.committed = true
    return rows
  }

  private async leave(connection: PooledConnection): Promise<void> {
    this.connection = undefined
    if (!this.committed && (this.begun || this.abortedBy)) {
      await connection.rows('rollback').catch((error: unknown) => connection.abandon(error))
    }
    this.pool.release(connection)
  }
}

/** For work that takes as long as the data is large, and may wait on a disk between its statements. */
export async function liftTimeouts(tx: Transaction): Promise<void> {
  await tx.query('set local idle_in_transaction_session_timeout = 0; set local statement_timeout = 0')
}

/** Runs `work` in a transaction, and again in a new one if PostgreSQL chose it as the victim of a deadlock. */
export async function runTransaction<T>(
  start: () => Promise<OpenTransaction>,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const tx = await start()
    try {
      const result = await work(tx)
      await tx.finish()
      return result
    } catch (error) {
      await tx.rollback()
      if (tx.committed || errorCode(error) !== DEADLOCK || tries === DEADLOCK_TRIES) throw error
    }
    await sleep(Math.random() * 5 * tries)
  }
}
