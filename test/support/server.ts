import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ManualClock } from '../../src/db/clock/manual-clock.js'
import { readSettings, type Settings } from '../../src/server/settings.js'
import { startServer } from '../../src/server/start.js'
import { clientOf } from './client.js'
import { type FreshDatabase, migratedDatabase, postgresUrl } from './database.js'
import { openWarmBackend, warmDatabase } from './warm-database.js'

export { OperationFailed } from './client.js'

export const ADMIN_TOKEN = 'the-admin-token-of-a-test-server'
/** A Monday. */
export const START = Date.parse('2030-01-07T00:00:00Z')

export interface TestServerOptions {
  /** Where the manual clock starts. */
  now?: number | string
  /** The database's clock in place of a manual one. */
  realClock?: boolean
  /** Another server's, so that both move together. */
  clock?: ManualClock
  settings?: Partial<Settings>
  /** The path of a config module, or its default export, whose handlers may then share the test's variables. */
  config?: string | object
  /** Another server's, or one from freshDatabase(). It is left for its maker to drop. */
  database?: FreshDatabase
}

const configs: object[] = (globalThis.punctualTestConfigs ??= [])

async function configPathOf(config: TestServerOptions['config'], dataDir: string) {
  if (typeof config !== 'object') return config
  const index = configs.push(config) - 1
  const path = join(dataDir, `config-${process.pid}-${index}.mjs`)
  await writeFile(path, `export default globalThis.punctualTestConfigs[${index}]`)
  return path
}

/** A whole server in this process, on a free port. */
export async function startTestServer(options: TestServerOptions = {}) {
  const database = options.database ?? (await (postgresUrl ? migratedDatabase() : warmDatabase()))
  const drop = () => (options.database ? undefined : database.drop())
  const manualClock = options.clock ?? new ManualClock(new Date(options.now ?? START).getTime())
  const settings = {
    ...readSettings({ PORT: '0', PUNCTUAL_ADMIN_TOKEN: ADMIN_TOKEN, PUNCTUAL_LOG_LEVEL: 'debug' }),
    databaseUrl: database.url,
    dataDir: database.dataDir,
    configPath: await configPathOf(options.config ?? {}, database.dataDir),
    ...options.settings,
  }
  const logs: string[] = []
  const write = (line: string) => {
    logs.push(line)
    if (process.env.TEST_LOG || line.startsWith('{"level":50')) process.stderr.write(line)
  }
  const overrides = {
    clock: options.realClock ? undefined : manualClock,
    logTo: { write },
    openBackend: openWarmBackend,
  }
  const server = await startServer(settings, overrides).catch(async (error) => {
    await drop()
    throw error
  })

  const { url, app } = server
  const token = settings.adminToken ?? server.newToken!
  const { closeSockets, ...client } = clientOf(url, token)
  const idle = (idleOptions?: { attempts?: boolean }) => app.engine.idle(idleOptions)
  const setTime = (instant: number | string, idleOptions?: { attempts?: boolean }) => {
    if (options.realClock) throw new Error('This server runs on the real clock.')
    manualClock.set(new Date(instant).getTime())
    return idle(idleOptions)
  }
  return {
    url,
    app,
    token,
    database,
    /** With `realClock`, read `app.clock`. */
    clock: manualClock,
    /** Each line that the server logged, as JSON text. TEST_LOG=1 prints them. */
    logs,
    ...client,
    idle,
    setTime,
    advance: (ms: number, idleOptions?: { attempts?: boolean }) => setTime(manualClock.now() + ms, idleOptions),
    /** Stops the server and keeps its database. */
    stop: server.close,
    async close() {
      await closeSockets()
      if (!options.database) database.done?.()
      await server.close()
      await drop()
    },
  }
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>
