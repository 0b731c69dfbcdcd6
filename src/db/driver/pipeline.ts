import pg from 'pg'
import type { Bound } from '../sql.js'
import { parameterOf } from './parameter.js'
import { type RowReader, rowReaderFor } from './row-reader.js'

export type Result = Pick<pg.QueryResult, 'command' | 'rowCount' | 'rows' | 'fields'>

export interface QueryRequest {
  /** They go in one write, and none runs after one that fails. */
  statements: Bound[]
  /** Called once the first statement has run, even if a later one fails. */
  onFirstDone?: () => void
}

/** Text with no name and no values may hold several statements, which only the simple protocol takes. */
export const isPlainText = ({ name, values }: Bound) => name === undefined && values === undefined

const emptyResult = (): Result => ({ command: '', rowCount: null, rows: [], fields: [] })

/** Several statements for the price of one exchange with the database. pg's own query sends one at a time. */
export class RoundTrip implements pg.Submittable {
  private readonly results: Result[] = []
  private current = emptyResult()
  private readRow?: RowReader
  private readonly statements: { name?: string; text: string; values?: (string | Buffer | null)[] }[]

  /** Throws on a value that cannot be sent. `prepared` has the names that the connection is known to hold. */
  constructor(
    private readonly request: QueryRequest,
    private readonly prepared: Set<string>,
    private readonly done: (error: Error | null, results: Result[]) => void,
  ) {
    this.statements = request.statements.map(({ name, text, values }) => ({
      name,
      text,
      values: values?.map(parameterOf),
    }))
  }

  submit(connection: pg.Connection): void {
    if (this.statements.every(isPlainText)) return connection.query(this.statements.map(({ text }) => text).join('\n;'))
    connection.stream.cork()
    for (const { name = '', text, values } of this.statements) {
      if (!this.prepared.has(name)) {
        // An earlier try may have prepared it and then failed. Closing what does not exist is no error.
        if (name !== '') connection.close({ type: 'S', name }, true)
        connection.parse({ name, text, types: [] }, true)
      }
      connection.bind({ statement: name, values }, true)
      connection.describe({ type: 'P' }, true)
      connection.execute({}, true)
    }
    connection.sync()
    connection.stream.uncork()
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.current.fields = fields
    this.readRow = undefined
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    this.current.rows.push((this.readRow ??= rowReaderFor(this.current.fields))(fields))
  }

  handleCommandComplete({ text }: { text: string }): void {
    const words = text.split(' ')
    const count = Number(words.at(-1))
    this.current.command = words[0]!
    this.current.rowCount = Number.isNaN(count) ? null : count
    this.handleEmptyQuery()
  }

  handleEmptyQuery(): void {
    const name = this.statements[this.results.length]?.name
    if (name !== undefined) this.prepared.add(name)
    if (this.results.push(this.current) === 1) this.request.onFirstDone?.()
    this.current = emptyResult()
  }

  handleError(error: Error): void {
    this.done(error, this.results)
  }

  handleReadyForQuery(): void {
    this.done(null, this.results)
  }
}
