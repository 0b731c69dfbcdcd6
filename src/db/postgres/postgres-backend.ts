import type pg from 'pg'
import type { Logger } from 'pino'
import { applicationName, commonSettings, type Backend } from '../backend.js'
import { connectAlone, Connection } from '../connection.js'
import { reasonOf, UnusableDatabaseError } from '../errors.js'
import { PATIENCE_MS, watchForHang } from './hang-watch.js'
import { Listener } from './listener.js'
import { StraySessions } from './stray-sessions.js'

const OLDEST_VERSION = 15

interface ServerFacts {
  version: number
  databaseName: string
  encoding: string
  synchronousCommit: string
  behindPooler: boolean
}

function addressOf(config: pg.ClientConfig): string {
  const form = 'postgres://USER:PASSWORD@HOST:PORT/DATABASE, with special characters in the password percent-encoded'
  const malformed = `DATABASE_URL is not a PostgreSQL URL. Write it as ${form}.`
  if (!/^postgres(ql)?:\/\//i.test(config.connectionString ?? '')) throw new Error(malformed)
  try {
    const { host, port } = new Connection(config)
    return `${host}:${port}`
  } catch (cause) {
    // Only a certificate file's error is passed on: the others may quote the URL.
    const unreadable = cause instanceof Error && 'path' in cause
    // eslint-disable-next-line preserve-caught-error
    throw new Error(unreadable ? `DATABASE_URL names a file that cannot be read: ${reasonOf(cause)}` : malformed)
  }
}

async function inspect(config: pg.ClientConfig): Promise<ServerFacts> {
  const connection = await connectAlone(config, PATIENCE_MS)
  try {
    const [facts] = await connection.rows<ServerFacts>(
      `select current_setting('server_version_num')::int / 10000 as version,
              current_database() as "databaseName",
              current_setting('server_encoding') as encoding,
              current_setting('synchronous_commit') as "synchronousCommit",
              pg_backend_pid() <> $1 as "behindPooler"`,
      [connection.processID],
    )
    return facts!
  } finally {
    connection.hangUp()
  }
}

function refuseUnfit(address: string, { version, encoding }: ServerFacts): void {
  if (version < OLDEST_VERSION) {
    throw new UnusableDatabaseError(
      `PostgreSQL at ${address} is version ${version}, and Punctual needs ${OLDEST_VERSION} or later. Upgrade it.`,
    )
  }
  // SQL_ASCII stores any bytes as they come.
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw new UnusableDatabaseError(
      `The database at ${address} has the encoding ${encoding}, which cannot hold all text. Create one with UTF8.`,
    )
  }
}

export async function openPostgres(url: string, serverId: string, log: Logger): Promise<Backend> {
  const name = applicationName(serverId)
  const config: pg.ClientConfig = {
    connectionString: url.trim(),
    application_name: name,
    connectionTimeoutMillis: PATIENCE_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  }
  const address = addressOf(config)
  const facts = await inspect(config).catch((cause: unknown) => {
    const cure = 'Check that it is running, and that DATABASE_URL is right.'
    throw new Error(`Cannot connect to PostgreSQL at ${address}: ${reasonOf(cause)}. ${cure}`, { cause })
  })
  refuseUnfit(address, facts)

  const { behindPooler } = facts
  const listener = new Listener(config, log)
  const strays = new StraySessions(config, name)
  return {
    kind: 'postgres',
    config,
    databaseName: facts.databaseName,
    poolSize: 10,
    behindPooler,
    settings: {
      ...commonSettings(serverId),
      // Frees the locks of a transaction whose connection was lost without PostgreSQL hearing of it.
      idle_in_transaction_session_timeout: '30s',
      // With it off, PostgreSQL acknowledges commits that a crash then loses.
      ...(facts.synchronousCommit === 'off' && { synchronous_commit: 'on' }),
    },
    watch(connection, onHang) {
      watchForHang(connection, { config, name, behindPooler }, onHang)
      if (!behindPooler) strays.watch(connection)
    },
    // Behind a pooler, LISTEN would stay on a session that goes on to serve others.
    listen: async (channel, onMessage) => (behindPooler ? undefined : listener.add(channel, onMessage)),
    async close() {
      listener.close()
      await strays.close()
    },
  }
}
