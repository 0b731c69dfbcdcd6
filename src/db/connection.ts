import type { Socket } from 'node:net'
import pg from 'pg'
import { columnTypes } from './column-types.js'
import { DatabaseAwayError, reasonOf } from './errors.js'
import { PrefixedQuery, type QueryRequest } from './prefixed-query.js'

/** One result for each statement of a query's text. */
export type Results = [pg.QueryResult, ...pg.QueryResult[]]

/** Shutdown, crash, dropped database and the idle timeouts. Unlike a severity, a code is never translated. */
const SESSION_ENDED = /^(57P0|25P0[34])/

function leavesSessionUsable(error: Error): boolean {
  if (!(error instanceof pg.DatabaseError)) return false
  return error.severity !== 'FATAL' && error.severity !== 'PANIC' && !SESSION_ENDED.test(error.code ?? '')
}

/** A pg client that never throws out of band, and reports every failure of its link as DatabaseAwayError. */
export class Connection extends pg.Client {
  /** What the server gave as its process id. A pooler makes one up. */
  declare readonly processID: number
  readonly openedAt = performance.now()
  /** Whether a reply is awaited. */
  busy = false
  /** Why this connection can no longer be used. */
  failure: DatabaseAwayError | undefined

  constructor(config: pg.ClientConfig) {
    super({ ...config, types: columnTypes })
    this.on('error', (error) => this.abandon(error))
  }

  get socket(): Socket {
    return this.connection.stream as Socket
  }

  /** Sends one query. The caller waits for its end before it sends the next. */
  send(request: QueryRequest): Promise<Results> {
    if (this.failure) return Promise.reject(this.failure)
    this.busy = true
    return new Promise((resolve, reject) => {
      const query = new PrefixedQuery(request, (error, result) => {
        this.busy = false
        if (!error) return resolve((Array.isArray(result) ? result : [result]) as Results)
        if (leavesSessionUsable(error)) return reject(error)
        // A value that pg cannot serialise is no fault of the link, but pg never takes another query after it.
        const callersFault = !this.failure && !(error instanceof pg.DatabaseError)
        const failure = this.abandon(error)
        reject(callersFault ? error : failure)
      })
      this.query(query)
    })
  }

  async rows<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    const [result] = await this.send({ text, values, prefix: [] })
    return result.rows as Row[]
  }

  /** Says goodbye without waiting for an answer, which a hung link would never give. */
  hangUp(): void {
    void this.end()
    this.abandon('it was closed')
  }

  /** Drops the link at once, which fails the query in flight and rolls back an open transaction. */
  abandon(cause: unknown): DatabaseAwayError {
    this.failure ??= new DatabaseAwayError(`The connection to the database was lost: ${reasonOf(cause)}`, { cause })
    this.socket.destroy()
    return this.failure
  }
}

/** Opens a connection outside the pool, which fails when it hears nothing for `patienceMs` during a query. */
export async function connectAlone(config: pg.ClientConfig, patienceMs: number): Promise<Connection> {
  const connection = new Connection(config)
  try {
    await connection.connect()
  } catch (error) {
    connection.abandon(error)
    throw error
  }
  connection.socket.setTimeout(patienceMs).on('timeout', () => {
    if (connection.busy) connection.abandon(`no reply for ${patienceMs} ms`)
  })
  return connection
}
