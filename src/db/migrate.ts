import { Migrator } from '@mikro-orm/migrations'
import type { MigrationObject } from '@mikro-orm/postgresql'
import { migrations } from '../../migrations/index.js'
import { UnusableDatabaseError } from './errors.js'
import { type Channel, createOrm, savepoint } from './orm/orm.js'
import type { Sql, Transaction } from './sql.js'

export const MIGRATIONS_TABLE = 'punctual_migration'

/** "punctual" in ASCII. */
const MIGRATION_LOCK = '8103504477957742956'

/** Keeps every other server from migrating until this transaction ends. */
export async function lockMigrations(tx: Transaction): Promise<void> {
  await tx.query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`)
}

function knownMigrations(): string[] {
  return migrations.map((migration: Pick<MigrationObject, 'name'>) => migration.name)
}

export async function appliedMigrations(sql: Sql): Promise<string[]> {
  const tables = await sql.query('select from pg_tables where schemaname = current_schema() and tablename = $1', [
    MIGRATIONS_TABLE,
  ])
  if (tables.length === 0) return []
  const rows = await sql.query<{ name: string }>(`select name from ${MIGRATIONS_TABLE} order by id`)
  return rows.map(({ name }) => name)
}

/** Refuses a database or a backup that has been through migrations which this version does not have. */
export function refuseNewer(what: string, applied: string[]): void {
  const unknown = applied.find((name) => !knownMigrations().includes(name))
  if (unknown === undefined) return
  throw new UnusableDatabaseError(
    `${what} comes from a newer version of Punctual (it has the migration "${unknown}"). Upgrade Punctual to use it.`,
  )
}

/** Applies those of `wanted` that the database lacks, all within `tx`. */
export async function migrate(tx: Transaction, wanted = knownMigrations()): Promise<void> {
  await lockMigrations(tx)
  const applied = await appliedMigrations(tx)
  refuseNewer('The database', applied)
  const pending = wanted.filter((name) => !applied.includes(name))
  if (pending.length === 0) return

  // The migrator sends some statements outside the transaction that it is given, so it gets an ORM that has no outside.
  const channel = tx.em.getTransactionContext() as Channel
  const [current] = await tx.query<{ schema: string | null }>('select current_schema() as schema')
  if (!current?.schema) {
    throw new UnusableDatabaseError('The database has no schema that this user may use. Grant it one, such as public.')
  }
  const orm = createOrm(
    { send: (text) => channel.send(text), begin: () => savepoint(channel) },
    {
      entities: [],
      dbName: tx.em.config.get('dbName'),
      schema: current.schema,
      migrations: { migrationsList: migrations, tableName: MIGRATIONS_TABLE, snapshot: false, silent: true },
    },
  )
  await new Migrator(orm.em).up({ migrations: pending })
}
