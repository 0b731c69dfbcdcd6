import type { MigrationObject } from '@mikro-orm/core'
import { Initial } from './0001-initial.js'
import { LimitsShiftsCredentials } from './0002-limits-shifts-credentials.js'
import { SplitRuns } from './0003-split-runs.js'
import { Alerts } from './0004-alerts.js'
import { Retries } from './0005-retries.js'
import { Sets } from './0006-sets.js'
import { ChainsAndWaits } from './0007-chains-and-waits.js'
import { TransactionalCalls } from './0009-transactional-calls.js'
import { AuditSubjects } from './0010-audit-subjects.js'

export interface ListedMigration extends MigrationObject {
  /** Servers that lack it cannot work once it has begun, so it does not begin while one runs. */
  isBreaking?: boolean
}

/** Each runs in a transaction of its own, unless it is a `ResumableMigration`. A released one is never edited. */
export const migrations: ListedMigration[] = [
  { name: '0001-initial', class: Initial },
  { name: '0002-limits-shifts-credentials', class: LimitsShiftsCredentials, isBreaking: true },
  { name: '0003-split-runs', class: SplitRuns, isBreaking: true },
  { name: '0004-alerts', class: Alerts },
  { name: '0005-retries', class: Retries },
  { name: '0006-sets', class: Sets },
  { name: '0007-chains-and-waits', class: ChainsAndWaits },
  { name: '0009-transactional-calls', class: TransactionalCalls },
  { name: '0010-audit-subjects', class: AuditSubjects },
]
