import {
  AbstractSqlDriver,
  type AnyEntity,
  type Configuration,
  type EntityData,
  type Knex,
  MikroORM,
  type Options,
  PostgreSqlConnection,
  PostgreSqlPlatform,
  type QueryResult,
} from '@mikro-orm/postgresql'
import type { Results } from '../driver/connection.js'
import type { TransactionOptions } from '../sql.js'

/** Where MikroORM's statements go. */
export interface Channel {
  send(text: string): Promise<Results>
}

/** What MikroORM holds as its transaction context. */
export interface OrmTransaction extends Channel {
  finish(): Promise<void>
  rollback(): Promise<void>
}

export interface OrmLink extends Channel {
  begin(options: TransactionOptions): Promise<OrmTransaction>
}

/** A transaction within another. */
export async function savepoint(outer: Channel): Promise<OrmTransaction> {
  // A name that is used again hides the earlier savepoint until it is released.
  await outer.send('savepoint nested')
  return {
    send: (text) => outer.send(text),
    finish: async () => void (await outer.send('release savepoint nested')),
    // If this fails, so has the outer transaction, and the error that led here says more.
    rollback: async () => void (await outer.send('rollback to nested; release savepoint nested').catch(() => {})),
  }
}

/**
 * Leaves knex to build SQL, and sends it over `link`. So entities and raw SQL share connections and transactions,
 * and no error message carries a statement's values, as those of knex do.
 */
function connectionOver(link: OrmLink) {
  return class extends PostgreSqlConnection {
    override getKnexOptions(client: string): Knex.Config {
      return { client }
    }

    override async checkConnection() {
      return link.send('select 1').then(
        () => ({ ok: true as const }),
        (error: Error) => ({ ok: false as const, reason: error.message, error }),
      )
    }

    override async begin(options: { ctx?: unknown; isolationLevel?: string } = {}): Promise<Knex.Transaction> {
      const isolation = options.isolationLevel as TransactionOptions['isolation']
      const transaction = await (options.ctx ? savepoint(options.ctx as Channel) : link.begin({ isolation }))
      return transaction as unknown as Knex.Transaction
    }

    override commit(context: unknown): Promise<void> {
      return (context as OrmTransaction).finish()
    }

    override rollback(context: unknown): Promise<void> {
      return (context as OrmTransaction).rollback()
    }

    override async execute<T extends QueryResult | EntityData<AnyEntity> | EntityData<AnyEntity>[]>(
      query: string | Knex.QueryBuilder | Knex.Raw,
      params: readonly unknown[] = [],
      method: 'all' | 'get' | 'run' = 'all',
      context?: unknown,
    ): Promise<T> {
      const { sql, bindings } = typeof query === 'string' ? { sql: query, bindings: params } : query.toSQL()
      const results = await ((context as Channel | undefined) ?? link).send(this.platform.formatQuery(sql, bindings))
      return this.transformRawResult<T>(results.length === 1 ? results[0] : results, method)
    }
  }
}

export function createOrm(link: OrmLink, options: Options): MikroORM {
  const LinkedConnection = connectionOver(link)
  class LinkedDriver extends AbstractSqlDriver<PostgreSqlConnection> {
    constructor(config: Configuration) {
      super(config, new PostgreSqlPlatform(), LinkedConnection, ['knex', 'pg'])
    }
  }
  // Not MikroORM.init, which would let MIKRO_ORM_* variables and a .env file meant for another program override these.
  const orm = new MikroORM({
    driver: LinkedDriver,
    ensureDatabase: false,
    // Under the default name, a host application's request or transaction context would stand in for ours.
    contextName: 'punctual',
    // Rows are read as they are now, and written by statements: nothing is tracked for a flush.
    disableIdentityMap: true,
    forceUtcTimezone: true,
    discovery: { disableDynamicFileAccess: true, warnWhenNoEntities: false },
    ...options,
  })
  orm.discoverEntitiesSync()
  return orm
}
