import pg from 'pg'

export interface QueryRequest {
  name?: string
  text: string
  values?: unknown[]
  /** Statements without parameters that go first, in the same write. Their results are dropped. */
  prefix: readonly string[]
  /** Called once the whole prefix has run, even if the query then fails. */
  onPrefixDone?: () => void
}

/** The part of pg's Query that its client drives, which its types leave out. */
interface DrivenQuery extends pg.Submittable {
  name: string | undefined
  text: string
  requiresPreparation(): boolean
  prepare(connection: pg.Connection): void
  handleRowDescription(message: unknown): void
  handleDataRow(message: unknown): void
  handleCommandComplete(message: unknown, connection: pg.Connection): void
}
type Callback = (error: Error | null, result: pg.QueryResult | pg.QueryResult[]) => void
const Query = pg.Query as unknown as new (text: string, values: unknown[] | undefined, done: Callback) => DrivenQuery

/** A query that carries BEGIN or settings in front of it, so that they cost no round trip. */
export class PrefixedQuery extends Query {
  private unanswered: number

  constructor(
    private readonly request: QueryRequest,
    done: Callback,
  ) {
    super(request.text, request.values, done)
    this.name = request.name
    this.unanswered = request.prefix.length
    if (this.unanswered > 0 && !this.requiresPreparation()) this.text = `${request.prefix.join(';')};${request.text}`
  }

  override prepare(connection: pg.Connection): void {
    for (const text of this.request.prefix) {
      connection.parse({ name: '', text, types: [] }, true)
      connection.bind({}, true)
      connection.execute({}, true)
    }
    super.prepare(connection)
    // pg would take the prefix's ParseComplete as proof that the named statement is prepared.
    if (this.unanswered > 0) this.name = undefined
  }

  override handleRowDescription(message: unknown): void {
    if (this.unanswered === 0) super.handleRowDescription(message)
  }

  override handleDataRow(message: unknown): void {
    if (this.unanswered === 0) super.handleDataRow(message)
  }

  override handleCommandComplete(message: unknown, connection: pg.Connection): void {
    if (this.unanswered === 0) return super.handleCommandComplete(message, connection)
    if (--this.unanswered > 0) return
    this.name = this.request.name
    this.request.onPrefixDone?.()
  }
}
