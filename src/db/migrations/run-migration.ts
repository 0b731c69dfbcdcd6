import type { ListedMigration } from '../../../migrations/index.js'
import { UnusableDatabaseError } from '../errors.js'
import { type Channel, createOrm, type OrmLink, savepoint } from '../orm/orm.js'
import type { Sql, Transaction } from '../sql.js'
import { APPLIED_TABLE } from './records.js'

export type Report = (progress: string) => void

/** Has MikroORM run a migration over `link`, and record it. */
export async function runMigration(
  sql: Sql,
  { name, load }: ListedMigration,
  { link, inTransaction, report }: { link: OrmLink; inTransaction: boolean; report: Report },
): Promise<void> {
  const [current] = await sql.query<{ schema: string | null }>('select current_schema() as schema')
  if (!current?.schema) {
    throw new UnusableDatabaseError('The database has no schema that this user may use. Grant it one, such as public.')
  }
  const orm = createOrm(link, {
    entities: [],
    dbName: sql.em.config.get('dbName'),
    schema: current.schema,
    logger: report,
    migrations: {
      migrationsList: [{ name, class: await load() }],
      tableName: APPLIED_TABLE,
      allOrNothing: inTransaction,
      snapshot: false,
      silent: true,
    },
  })
  const { Migrator } = await import('@mikro-orm/migrations')
  await new Migrator(orm.em).up({ migrations: [name] })
}

export function runMigrationIn(tx: Transaction, migration: ListedMigration, report: Report): Promise<void> {
  // The migrator sends some statements outside the transaction that it is given, so it gets an ORM that has no outside.
  const channel = tx.em.getTransactionContext() as Channel
  const link = { send: (text: string) => channel.send(text), begin: () => savepoint(channel) }
  return runMigration(tx, migration, { link, inTransaction: true, report })
}
