import type { Socket } from 'node:net'
import pg from 'pg'
import { DatabaseAwayError, errorCode, reasonOf } from '../errors.js'
import { type QueryRequest, type Result, RoundTrip } from './pipeline.js'
import { isTransient } from './transient.js'

/** One result for each statement. */
export type Results = [Result, ...Result[]]

/**
 * Shutdown, crash, dropped database and the idle timeouts; and read-only, as the old primary is after a failover, which
 * only a new connection gets away from. Unlike a severity, a code is never translated.
 */
const SESSION_ENDED = /^(57P0|25P0[34]|25006)/
const READ_ONLY = '25006'
const TLS_PARAMETERS = /(?<=[?&])ssl(mode|cert|key|rootcert)?=[^&]*/g

const describeLoss = (cause: unknown) =>
  errorCode(cause) === READ_ONLY
    ? 'The database is a standby, or is set to be read-only. Point DATABASE_URL at the primary.'
    : `The connection to the database was lost: ${reasonOf(cause)}`

function leavesSessionUsable(error: Error): error is pg.DatabaseError {
  if (!(error instanceof pg.DatabaseError)) return false
  // Another server's migration has changed the columns of a statement that this session has prepared.
  if (error.routine === 'RevalidateCachedQuery') return false
  return error.severity !== 'FATAL' && error.severity !== 'PANIC' && !SESSION_ENDED.test(error.code ?? '')
}

/** pg does not tell TLS of a host that is an IP address, whose certificate would be checked against "localhost". */
function withTlsHost(config: pg.ClientConfig): pg.ClientConfig {
  const { ssl, host } = new pg.Client(config)
  if (!ssl) return config
  // What pg has made of them is in `ssl`, which they would override.
  const connectionString = config.connectionString?.replace(TLS_PARAMETERS, '')
  return { ...config, connectionString, ssl: Object.assign(ssl === true ? {} : ssl, { host }) }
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
  private readonly prepared = new Set<string>()

  constructor(config: pg.ClientConfig) {
    super(withTlsHost(config))
    this.on('error', (error) => this.abandon(error))
  }

  get socket(): Socket {
    return this.connection.stream as Socket
  }

  /** Sends one query. The caller waits for its end before it sends the next. */
  send(request: QueryRequest): Promise<Results> {
    if (this.failure) return Promise.reject(this.failure)
    return new Promise((resolve, reject) => {
      const trip = new RoundTrip(request, this.prepared, (error, results) => {
        this.busy = false
        if (!error) resolve(results as Results)
        else if (!leavesSessionUsable(error)) reject(this.abandon(error))
        else if (!isTransient(error)) reject(error)
        else reject(new DatabaseAwayError(`The database cannot do this now: ${reasonOf(error)}`, { cause: error }))
      })
      this.busy = true
      this.query(trip)
    })
  }

  async rows<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    const [result] = await this.send({ statements: [{ text, values }] })
    return result.rows as Row[]
  }

  /** Says goodbye without waiting for an answer, which a hung link would never give. */
  hangUp(): void {
    void this.end()
    this.abandon('it was closed')
  }

  /** Drops the link at once, which fails the query in flight and rolls back an open transaction. */
  abandon(cause: unknown): DatabaseAwayError {
    this.failure ??= new DatabaseAwayError(describeLoss(cause), { cause })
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
