// Brings a database up to this version, while other servers start or run. Every lock here is a transaction's, since
// behind a pooler a session is nobody's own.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { type ListedMigration, migrations } from '../../migrations/index.js'
import { liftTimeouts } from './driver/transaction.js'
import { errorCode } from './errors.js'
import { awaitOlderServers, lockOutServers } from './migrations/older-servers.js'
import { appliedMigrations, recordBreaking, refuseIncompatible } from './migrations/records.js'
import { type Report, runMigration, runMigrationIn } from './migrations/run-migration.js'
import type { OrmLink } from './orm/orm.js'
import type { Sql, Transaction } from './sql.js'

/** "punctual" in ASCII. */
const MIGRATION_LOCK = '8103504477957742956'
const RESUMABLE_LOCK = '8103504477957742957'

/** While a migration waits for a table, every server's statements on it wait behind. So it soon gives way. */
const LOCK_TIMEOUT = '500ms'
const RETRY_MS = 500
/** A lock timeout and a deadlock. */
const GAVE_WAY = ['55P03', '40P01']
const LOG_GAP_MS = 5000

export interface MigrationListener {
  onProgress?: (text: string) => void
  onApplied?: (name: string) => void
}

interface Migrated extends Sql {
  readonly kind: 'embedded' | 'postgres'
  readonly outsideTransaction: OrmLink
  transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T>
}

/** Keeps every other server from migrating until this transaction ends. */
export async function lockMigrations(tx: Transaction): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`)
}

/** Logs a line every few seconds, and so nothing of a migration that is quick. */
export function logProgress(log: Logger): MigrationListener {
  let loggedAt = performance.now()
  return {
    onProgress(text) {
      if (performance.now() - loggedAt < LOG_GAP_MS) return
      loggedAt = performance.now()
      log.info(text)
    },
  }
}

const isPending = async (sql: Sql, name: string) => !(await appliedMigrations(sql)).includes(name)

const reporterOf =
  (name: string, { onProgress }: MigrationListener): Report =>
  (progress) =>
    onProgress?.(`Migration ${name}: ${progress}`)

const gaveWay = (error: unknown): boolean =>
  error instanceof Error && (GAVE_WAY.includes(errorCode(error)!) || gaveWay(error.cause))

/** Whether the migration may run now. From the commit on, older servers keep away from a breaking one. */
async function begin(db: Migrated, tx: Transaction, { name, isBreaking }: ListedMigration): Promise<boolean> {
  await lockMigrations(tx)
  if (!(await isPending(tx, name))) return false
  await tx.query(`set local lock_timeout = '${LOCK_TIMEOUT}'`)
  if (!isBreaking) return true
  if (db.kind === 'postgres' && !(await lockOutServers(tx))) return false
  await recordBreaking(tx, name)
  return true
}

function tryInTransaction(db: Migrated, migration: ListedMigration, report: Report): Promise<boolean> {
  return db.transaction(async (tx) => {
    if (!(await begin(db, tx, migration))) return false
    await runMigrationIn(tx, migration, report)
    return true
  })
}

function tryOutsideTransaction(db: Migrated, migration: ListedMigration, report: Report): Promise<boolean> {
  const run = async () => {
    if (!(await db.transaction((tx) => begin(db, tx, migration)))) return false
    await runMigration(db, migration, { link: db.outsideTransaction, inTransaction: false, report })
    return true
  }
  // The embedded database has one connection, and no other server.
  if (db.kind === 'embedded') return run()
  // This transaction only holds the lock. Nobody waits in a statement for it, since a concurrent index build would
  // wait for that statement in turn.
  return db.transaction(async (tx) => {
    await liftTimeouts(tx)
    return (await tx.query(`select where pg_try_advisory_xact_lock(${RESUMABLE_LOCK})`)).length > 0 && run()
  })
}

/** Returns false if another server applied it. */
async function apply(db: Migrated, migration: ListedMigration, report: Report): Promise<boolean> {
  const { name, isBreaking } = migration
  const { ResumableMigration } = await import('../../migrations/resumable-migration.js')
  const tryOnce =
    (await migration.load()).prototype instanceof ResumableMigration ? tryOutsideTransaction : tryInTransaction
  for (;;) {
    if (isBreaking && db.kind === 'postgres') {
      await awaitOlderServers(db, name, { isPending: () => isPending(db, name), report })
    }
    try {
      if (await tryOnce(db, migration, report)) return true
      if (!(await isPending(db, name))) return false
      report('waiting for another server, which is applying it')
    } catch (error) {
      if (!gaveWay(error)) throw error
      report('waiting for a long transaction, such as a backup, to let go of a table')
    }
    await sleep(RETRY_MS)
  }
}

async function pendingMigrations(sql: Sql): Promise<ListedMigration[]> {
  const applied = await appliedMigrations(sql)
  return migrations.filter(({ name }) => !applied.includes(name))
}

/** Applies what the database lacks. With nothing to apply, it waits for no newer version's migration. */
export async function migrate(db: Migrated, listener: MigrationListener): Promise<void> {
  await refuseIncompatible(db)
  for (const migration of await pendingMigrations(db)) {
    if (await apply(db, migration, reporterOf(migration.name, listener))) listener.onApplied?.(migration.name)
  }
}

/** The same, all within `tx`, for tables that it has made and that no server can see yet. */
export async function migrateWithin(tx: Transaction, options: MigrationListener & { only?: string[] }): Promise<void> {
  for (const migration of await pendingMigrations(tx)) {
    const { name, isBreaking } = migration
    if (options.only && !options.only.includes(name)) continue
    if (isBreaking) await recordBreaking(tx, name)
    await runMigrationIn(tx, migration, reporterOf(name, options))
  }
}
