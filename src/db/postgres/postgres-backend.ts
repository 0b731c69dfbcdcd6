import type pg from 'pg'
import type { Logger } from 'pino'
import { applicationName, type Backend, commonSettings } from '../driver/backend.js'
import { connectAlone } from '../driver/connection.js'
import { errorCode, reasonOf, UnusableDatabaseError } from '../errors.js'
import { addressOf, clientConfigOf } from './client-config.js'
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
  const config = clientConfigOf(url, name)
  const address = addressOf(config)
  const facts = await inspect(config).catch((cause: unknown) => {
    const cure = /CERT|SIGNATURE/.test(errorCode(cause) ?? '')
      ? "In DATABASE_URL, give the host that its certificate names, and its authority's certificate as sslrootcert=FILE."
      : 'Check that it is running, and that DATABASE_URL is right.'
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
      // Waiting for a lock is ordinary here, and a result whose statement failed would be given up as unwritable.
      statement_timeout: '0',
      lock_timeout: '0',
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
