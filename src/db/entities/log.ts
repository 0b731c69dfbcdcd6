import { Entity } from '@mikro-orm/core'
import { Key, Nullable, Required } from './column.js'

/** The one counter row. Locked last, and held until commit, so that cursor order is commit order. */
@Entity()
export class LogHead {
  @Key('int') id!: number
  /** The position of the latest event. Positions start at 1 and have no holes. */
  @Required('bigint') position!: number
  /** Retention has removed the events up to and including this position. */
  @Required('bigint') trimmedThrough!: number
  /** Retention may have removed runs that were fired before this instant. */
  @Nullable('timestamptz') historyFrom!: number | null
  @Required('bigint') configVersion!: number
  /** See `CredentialVersions`. */
  @Required('bigint') usersVersion!: number
  @Required('bigint') tokensVersion!: number
  /** A random secret of this database, from which the keys of cursors and leases are derived. */
  @Required('text') secret!: string
  /** The running database on which the latest epoch began. */
  @Required('text') instance!: string
}

/** The part of the log that one running database wrote. `epochs.ts` says why. */
@Entity()
export class LogEpoch {
  /** The config version with which it began. */
  @Key('bigint') changedIn!: number
  @Required('bigint') afterPosition!: number
}

/** Events, written before the counter is locked. They are in the log once an entry points to them. */
@Entity()
export class LogBatch {
  @Key('uuid') id!: string
  /** As `events/batch-format.ts` writes them. As `json`, the database would parse them for nothing. */
  @Required('text') events!: string
}

@Entity()
export class LogEntry {
  /** The position of the batch's last event. */
  @Key('bigint') position!: number
  @Required('int') size!: number
  @Required('uuid') batchId!: string
  @Required('timestamptz') at!: number
  /** Runs whose holders must look at them again, because they were cancelled or timed out. */
  @Nullable('json') signals!: string[] | null
}
