import type { EntityManager, MikroORM } from '@mikro-orm/postgresql'
import type { Logger } from 'pino'
import type { Backend } from './driver/backend.js'
import { Pool, type PoolStats } from './driver/pool.js'
import { lastRows, OpenTransaction, runTransaction } from './driver/transaction.js'
import { Upkeep } from './embedded/upkeep.js'
import { entities } from './entities/index.js'
import { reasonOf, UnusableDatabaseError } from './errors.js'
import { logProgress, migrate, type MigrationListener } from './migrate.js'
import { type BackendOptions, openBackend } from './open-backend.js'
import { createOrm, type OrmLink } from './orm/orm.js'
import { createSchema, currentSchema, explainTakenName, inSchema, refuseTakenNames } from './schema.js'
import { bound, type Sql, type Statement, type Transaction, type TransactionOptions } from './sql.js'

export { applicationName } from './driver/backend.js'
export { CommitUnknownError, isDatabaseAway } from './errors.js'
export type { Sql, Statement, Transaction } from './sql.js'

export interface Database extends Sql {
  readonly kind: 'embedded' | 'postgres'
  readonly orm: MikroORM
  /** The schema that holds the tables. */
  readonly schema: string
  /** A connection outside the pool, for what must get through while the pool's all wait for locks. */
  readonly lifeline: Pick<Sql, 'query'>
  /**
   * Commits when `work` returns, rolls back when it throws, and runs it again after a deadlock. It throws
   * CommitUnknownError when the connection failed after COMMIT was sent. The embedded database has one connection,
   * so until it has committed, `work` must use `tx` and never the database.
   */
  transaction<T>(work: (tx: Transaction) => Promise<T>, options?: TransactionOptions): Promise<T>
  /**
   * Hears NOTIFY on a connection of its own, which is opened again when it fails; what is sent meanwhile is missed.
   * It hears nothing on the embedded database or behind a pooler.
   */
  listen(channel: string, onMessage: (payload: string) => void): Promise<void>
  poolStats(): PoolStats
  close(): Promise<void>
}

export interface DatabaseOptions extends BackendOptions {
  /** Made if it is missing. Without one, the connection's own is used. */
  schema?: string
  /** Without one, a long migration's progress is logged. */
  migrationListener?: MigrationListener
}

class PooledDatabase implements Database {
  readonly kind: Database['kind']
  readonly orm: MikroORM
  readonly lifeline: Database['lifeline']
  schema = ''
  /** For migrations, whose `create index concurrently` must be sent with no other statement. */
  readonly outsideTransaction: OrmLink = {
    send: (text) => this.pool.send({ text }, /^\s*\w+ (unique )?index concurrently /.test(text) ? [] : undefined),
    begin: (options) => this.begin(options),
  }
  private readonly pool: Pool
  private readonly spare: Pool
  private readonly upkeep: Upkeep | undefined
  private closed: Promise<void> | undefined

  constructor(
    private readonly backend: Backend,
    log: Logger,
  ) {
    this.kind = backend.kind
    this.pool = new Pool(backend)
    // Nothing waits for a lock in the embedded database, which has no second connection.
    this.spare = backend.kind === 'embedded' ? this.pool : new Pool(backend, 1)
    this.lifeline = { query: async (statement, values) => lastRows(await this.spare.send(bound(statement, values))) }
    this.orm = createOrm(
      { send: (text) => this.pool.send({ text }), begin: (options) => this.begin(options) },
      { entities: [...entities], dbName: backend.databaseName },
    )
    if (backend.kind === 'embedded') this.upkeep = new Upkeep(this, log)
  }

  get em(): EntityManager {
    return this.orm.em.fork()
  }

  async query<Row>(statement: string | Statement, values?: unknown[]): Promise<Row[]> {
    return lastRows(await this.pool.send(bound(statement, values)))
  }

  transaction<T>(work: (tx: Transaction) => Promise<T>, options?: TransactionOptions): Promise<T> {
    return runTransaction(() => this.begin(options), work)
  }

  listen(channel: string, onMessage: (payload: string) => void): Promise<void> {
    return this.backend.listen(channel, onMessage)
  }

  poolStats(): PoolStats {
    return this.pool.stats()
  }

  close(): Promise<void> {
    this.upkeep?.stop()
    const pools = [...new Set([this.pool, this.spare])]
    return (this.closed ??= Promise.all(pools.map((pool) => pool.close())).then(() => this.backend.close()))
  }

  private begin(options?: TransactionOptions): Promise<OpenTransaction> {
    return OpenTransaction.start(this.pool, this.orm.em, options)
  }
}

/** Opens the database and brings it up to this version. It fails with one line that is fit to print. */
export async function openDatabase(options: DatabaseOptions, begun?: Backend): Promise<Database> {
  const { schema, log, migrationListener = logProgress(log) } = options
  const backend = begun ?? (await openBackend(options))
  await backend.ready
  let db: PooledDatabase | undefined
  try {
    db = new PooledDatabase(inSchema(backend, schema), log)
    const found = await currentSchema(db)
    if (schema !== undefined && found === null) await db.transaction((tx) => createSchema(tx, schema))
    db.schema = schema ?? found!
    await refuseTakenNames(db)
    await migrate(db, migrationListener).catch((error: unknown) => Promise.reject(explainTakenName(error)))
    return db
  } catch (cause) {
    await (db ?? backend).close()
    if (cause instanceof UnusableDatabaseError) throw cause
    throw new Error(`Cannot set up the database's tables: ${reasonOf(cause)}`, { cause })
  }
}
