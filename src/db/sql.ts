import type { EntityManager } from '@mikro-orm/postgresql'

/** A statement with a name is prepared once on each connection, except behind a pooler. */
export interface Statement {
  name?: string
  text: string
}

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
  /**
   * Sends `last`, which takes no parameters and may be several statements, and COMMIT in one write, and returns
   * the rows of its first statement. If `last` fails, nothing is committed. It does not flush `em`.
   */
  commit<Row>(last: string): Promise<Row[]>
}

export interface TransactionOptions {
  /** `read committed` unless given. */
  isolation?: 'read committed' | 'repeatable read' | 'serializable'
}
