import { Migration } from '@mikro-orm/migrations'

/** Runs a statement, with each `?` standing for one of `values`. */
export type Execute = <Row>(statement: string, values?: unknown[]) => Promise<Row[]>

const NAMED = "to_regclass(format('%I.%I', current_schema(), ?::text))"

/**
 * A migration outside a transaction, for work that takes as long as the data is large. After a crash its `up` runs
 * again from the top, so each step must see for itself whether it is done.
 */
export abstract class ResumableMigration extends Migration {
  override isTransactional(): boolean {
    return false
  }

  /** Tells the operator how far it is. */
  protected report(progress: string): void {
    this.config.get('logger')(progress)
  }

  protected transaction<Result>(work: (execute: Execute) => Promise<Result>): Promise<Result> {
    return this.driver
      .getConnection()
      .transactional((tx) =>
        work(
          <Row>(statement: string, values?: unknown[]) =>
            this.driver.execute(statement, values, 'all', tx) as Promise<Row[]>,
        ),
      )
  }

  /** Whether there is a table or an index of this name. */
  protected async exists(name: string): Promise<boolean> {
    return (await this.execute(`select where ${NAMED} is not null`, [name])).length > 0
  }

  /** Runs the statements, unless the table or index that they make is there. */
  protected async createOnce(name: string, statements: string): Promise<void> {
    // In a transaction, since PostgreSQL would finish and commit a lone statement after its client was killed.
    if (!(await this.exists(name))) await this.transaction((execute) => execute(statements))
  }

  /** Builds an index while servers write to its table. `definition` is what follows `on`. */
  protected async createIndexConcurrently(name: string, definition: string): Promise<void> {
    // A restore is one transaction, whose tables nobody else can see.
    const concurrently = this.config.get('migrations').allOrNothing ? '' : 'concurrently'
    // Behind a pooler, a statement that is sent alone has no search path of ours.
    const schema = this.driver.getPlatform().quoteIdentifier(this.config.get('schema')!)
    // A build that was cut short leaves an index that is never used.
    const halfBuilt = await this.execute(`select from pg_index where indexrelid = ${NAMED} and not indisvalid`, [name])
    if (halfBuilt.length > 0) await this.execute(`drop index ${concurrently} ${schema}.${name}`)
    this.report(`building the index ${name}`)
    await this.execute(`create index ${concurrently} if not exists ${name} on ${schema}.${definition.trim()}`)
  }
}
