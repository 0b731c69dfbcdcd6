import type { MigrationObject } from '@mikro-orm/core'

export interface ListedMigration {
  name: string
  /** Most starts have nothing to apply, and are spared MikroORM's migrator and the libraries behind it. */
  load(): Promise<MigrationObject['class']>
  /** Servers that lack it cannot work once it has begun, so it does not begin while one runs. */
  isBreaking?: boolean
}

/** Each runs in a transaction of its own, unless it is a `ResumableMigration`. A released one is never edited. */
export const migrations: ListedMigration[] = [
  { name: '0001-initial', load: async () => (await import('./0001-initial.js')).Initial },
  {
    name: '0002-limits-shifts-credentials',
    load: async () => (await import('./0002-limits-shifts-credentials.js')).LimitsShiftsCredentials,
    isBreaking: true,
  },
  { name: '0003-split-runs', load: async () => (await import('./0003-split-runs.js')).SplitRuns, isBreaking: true },
  { name: '0004-alerts', load: async () => (await import('./0004-alerts.js')).Alerts },
  { name: '0005-retries', load: async () => (await import('./0005-retries.js')).Retries },
  { name: '0006-sets', load: async () => (await import('./0006-sets.js')).Sets },
  { name: '0007-chains-and-waits', load: async () => (await import('./0007-chains-and-waits.js')).ChainsAndWaits },
  {
    name: '0009-transactional-calls',
    load: async () => (await import('./0009-transactional-calls.js')).TransactionalCalls,
  },
  { name: '0010-audit-subjects', load: async () => (await import('./0010-audit-subjects.js')).AuditSubjects },
  { name: '0011-remember-done', load: async () => (await import('./0011-remember-done.js')).RememberDone },
  { name: '0012-awake-runs', load: async () => (await import('./0012-awake-runs.js')).AwakeRuns },
]
