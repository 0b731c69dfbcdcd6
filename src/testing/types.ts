import type { Punctual, PunctualOptions } from '../app/types.js'
import type { RunStatus } from '../client/generated/schema.js'

/** No variable of the environment is read. */
export interface TestPunctualOptions extends Omit<PunctualOptions, 'databaseUrl' | 'schema' | 'dataDir'> {
  /** Where the clock starts. The present by default. */
  now?: Date | string | undefined
  /** Needed for `tx`. Without one, the database is in memory. Either way it gets a schema of its own, until `stop`. */
  databaseUrl?: string | undefined
}

export interface TestRun {
  id: string
  action: string | null
  key: string | null
  status: RunStatus
  scheduledAt: Date
  /** How many attempts it has had. */
  attempt: number
  output: unknown
  error: { type: string; message: string } | null
}

export interface TestPunctual extends Punctual {
  /** Where its SQL functions are. */
  readonly schema: string
  /** Punctual's clock, which stands still between advances. `Date.now()` is left alone. */
  now(): Date
  /** By a duration such as "3d", or to a date. Every occurrence and retry on the way has run, in order, at its end. */
  advance(by: string | Date): Promise<void>
  /** All the runs so far, oldest first. */
  runs(): Promise<TestRun[]>
}
