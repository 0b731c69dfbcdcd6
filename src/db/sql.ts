import type { EntityManager } from '@mikro-orm/postgresql'

/** A statement with a name is prepared once on each connection, except behind a pooler. */
export interface Statement {
  name?: string
  text: string
}

export interface Bound extends Statement {
  values?: unknown[]
}

export const bound = (statement: string | Statement, values?: unknown[]): Bound =>
  typeof statement === 'string' ? { text: statement, values } : { name: statement.name, text: statement.text, values }

export interface Sql {
  /**
   * Runs a statement with `$1`… bound to `values`. An int8 is read as a number, a timestamptz as epoch
   * milliseconds, and JSON as its value. Text without values may hold several statements: the rows are the last one's.
   */
  query<Row>(statement: string | Statement, values?: unknown[]): Promise<Row[]>
  /** In a transaction, one fork whose `flush()` joins it. On the database, a fresh fork at each access. */
  readonly em: EntityManager
}

export interface Transaction extends Sql {
  /** Sends a statement in one write with the next query or the commit, which fails if it does. */
  defer(statement: Bound): void
  /** Sends what is deferred. */
  flush(): Promise<void>
  /**
   * Sends what is deferred, `last` and COMMIT in one write, and returns the rows of `last`. If any fails, nothing is
   * committed. It does not flush `em`.
   */
  commit<Row>(last?: Bound): Promise<Row[]>
}

export interface TransactionOptions {
  /** `read committed` unless given. */
  isolation?: 'read committed' | 'repeatable read' | 'serializable'
}
