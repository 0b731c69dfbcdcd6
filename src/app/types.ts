import type { CancelOptions, Schedulable, ScheduleOptions } from '../authoring/schedule-options.js'
import type { Config } from '../catalog/config.js'

/** A connection that is in a transaction, such as a client of `pg`. The text has `$1`, `$2`…, each once and in order. */
export interface Transaction {
  query(text: string, values: string[]): PromiseLike<unknown>
}

interface InTransaction {
  /** The call then happens if, and only if, this transaction commits. */
  tx?: Transaction | undefined
}

/** An option that is absent is taken from its `PUNCTUAL_` variable, where it has one. */
export interface PunctualOptions {
  actions?: Config['actions']
  initializers?: Config['initializers']
  /** Without one, the database is embedded. DATABASE_URL is not read. */
  databaseUrl?: string | undefined
  /** The PostgreSQL schema for the tables, which is made if it is missing. */
  schema?: string | undefined
  /** Holds the embedded database. ./.punctual by default. */
  dataDir?: string | undefined
  /** Serves the API and the dashboard. 0 picks a free port. Without one, it serves no HTTP. */
  port?: number | undefined
  /** 127.0.0.1 by default. */
  host?: string | undefined
  /** How many attempts are in flight at once. */
  concurrency?: number | undefined
  /** "warn" by default. */
  logLevel?: 'debug' | 'info' | 'warn' | 'error' | 'silent' | undefined
  /** Gets each line of the log, as JSON, in place of standard error. */
  logTo?: { write(line: string): void } | undefined
}

export interface Punctual {
  /** Schedules an action, in place of what has the same `key`. Gives the activity's id, unless there is a `tx`. */
  schedule<Input>(
    action: Schedulable<Input>,
    input: NoInfer<Input>,
    options: ScheduleOptions & InTransaction,
  ): Promise<{ id: string | null }>
  /** Deletes what was scheduled with this key. Says whether there was any, unless there is a `tx`. */
  cancel(key: string, options?: CancelOptions & InTransaction): Promise<boolean | null>
  /** With a `port`: where it serves, and an admin's token that holds until the next start. */
  readonly url: string | undefined
  readonly token: string | undefined
  /** Gives attempts 25 s to finish, then closes everything. */
  stop(): Promise<void>
}
