import { setTimeout as sleep } from 'node:timers/promises'
import type { EntityManager } from '@mikro-orm/postgresql'
import pg from 'pg'
import { CommitUnknownError, errorCode, isDatabaseAway } from '../errors.js'
import { type Bound, bound, type Statement, type Transaction, type TransactionOptions } from '../sql.js'
import type { Results } from './connection.js'
import { isPlainText } from './pipeline.js'
import type { Pool, PooledConnection } from './pool.js'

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
  private readonly opening: readonly Bound[]
  private readonly deferred: Bound[] = []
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
    this.opening = [{ text: `begin isolation level ${isolation}` }, ...pool.prefix]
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
    const main = bound(statement, values)
    const deferred = this.deferred.splice(0)
    return this.inTurn(async (connection) => {
      // Plain text may be several statements, and cannot share a write with bound ones.
      if (isPlainText(main) && deferred.length > 0) await this.sendOn(connection, deferred.splice(0))
      return (await this.sendOn(connection, [...deferred, main])).slice(deferred.length) as Results
    })
  }

  defer(statement: Bound): void {
    this.deferred.push(statement)
  }

  async flush(): Promise<void> {
    const deferred = this.deferred.splice(0)
    if (deferred.length > 0) await this.inTurn((connection) => this.sendOn(connection, deferred))
  }

  commit<Row>(last?: Bound): Promise<Row[]> {
    const statements = [...this.deferred.splice(0), ...(last ? [last] : [])]
    const committing = this.inTurn(async (connection) => {
      try {
        return await this.commitOn<Row>(connection, statements)
      } finally {
        await this.leave(connection)
      }
    })
    this.ending ??= committing
    return committing
  }

  /** Commits, or repeats the outcome of the commit that was already asked for. */
  async finish(): Promise<void> {
    await (this.ending ?? this.commit())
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

  private async sendOn(connection: PooledConnection, statements: Bound[]): Promise<Results> {
    // The database knows of no failure when a syntax error kept the BEGIN from running, or a value could not be sent.
    if (this.abortedBy && !(this.begun && this.abortedBy instanceof pg.DatabaseError)) throw this.abortedBy
    const opening = this.begun ? [] : this.opening
    const request = {
      statements: this.pool.sendable([...opening, ...statements]),
      onFirstDone: () => (this.begun = true),
    }
    try {
      return (await connection.send(request)).slice(opening.length) as Results
    } catch (error) {
      if (errorCode(error) !== ALREADY_ABORTED) this.abortedBy = error
      throw this.abortedBy ?? error
    }
  }

  private async commitOn<Row>(connection: PooledConnection, statements: Bound[]): Promise<Row[]> {
    if (connection.failure) throw connection.failure
    let rows: Row[] = []
    if (this.begun || this.abortedBy || statements.length > 0) {
      const results = await this.sendOn(connection, [...statements, { text: 'commit' }]).catch((error: unknown) => {
        throw isDatabaseAway(error) ? new CommitUnknownError(error) : error
      })
      // After a failed statement, PostgreSQL answers COMMIT by rolling back, and calls that no error.
      if (results.at(-1)?.command !== 'COMMIT') throw this.abortedBy
      rows = (results.at(-2)?.rows ?? []) as Row[]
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
  await tx.query('set local idle_in_transaction_session_timeout = 0')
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
