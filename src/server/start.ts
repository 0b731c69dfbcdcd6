import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import type { DestinationStream, Logger } from 'pino'
import { compileCalendarsAhead } from '../catalog/calendars.js'
import { loadConfig } from '../catalog/config-module.js'
import type { LoadedConfig } from '../catalog/config.js'
import type { Clock } from '../db/clock/clock.js'
import { DatabaseClock } from '../db/clock/database-clock.js'
import { ConfigCache } from '../db/config-cache.js'
import { CredentialCache } from '../db/credential-cache.js'
import { openDatabase } from '../db/database.js'
import { makePrivateFolder } from '../db/embedded/data-folder.js'
import { LogHead } from '../db/entities/log.js'
import { reasonOf } from '../db/errors.js'
import { distributeHistory } from '../db/postgres/citus.js'
import { Engine } from '../engine/index.js'
import { Cursors } from '../events/cursors.js'
import { LogReader } from '../events/log-reader.js'
import { Notifier } from '../events/notifier.js'
import { checkPlatform } from '../model/platform.js'
import type { App } from '../services/app.js'
import { declareActions } from '../services/catalog/declare-actions.js'
import { ensureAdmin, issueLocalToken } from '../services/tokens/first-admin.js'
import { createExecutor } from '../targets/executor.js'
import { ZONE_DATA_VERSION } from '../time/zone-data.js'
import { checkAddress, listen } from './listen.js'
import { createLog } from './log.js'
import { leaveServerFile, serverFilePath } from './server-file.js'
import type { Settings } from './settings.js'

const LEAD = 1000

export interface RunningServer {
  /** Its address, and the admin token that it left in the data folder. Absent if it serves no HTTP. */
  url?: string
  token?: string
  app: App
  /** The admin token that this start made, if it was the database's first. Nothing else can show it. */
  newToken: string | null
  /** Lets attempts finish, then closes everything. */
  close(): Promise<void>
}

export interface Overrides {
  /** A clock that is moved by hand, in place of the database's. */
  clock?: Clock
  logTo?: DestinationStream
  /** In place of the config module. */
  config?: LoadedConfig
  /** False: it has no port, and leaves nothing in the data folder for commands. */
  servesHttp?: boolean
}

/** What has been opened, to be closed in reverse. */
class Opened {
  private readonly closers: (() => unknown)[] = []
  private closed?: Promise<void>

  constructor(private readonly log: Logger) {}

  add(close: () => unknown): void {
    this.closers.unshift(close)
  }

  readonly close = () => (this.closed ??= this.closeEach())

  private async closeEach(): Promise<void> {
    for (const close of this.closers) {
      try {
        await close()
      } catch (error) {
        this.log.error({ err: error }, 'A part of the server did not stop cleanly')
      }
    }
  }
}

/** Fails with one line that is fit to print, and then leaves nothing open. */
export async function startServer(settings: Settings, overrides: Overrides = {}): Promise<RunningServer> {
  checkPlatform()
  const log = await createLog(settings.logLevel, overrides.logTo)
  const opened = new Opened(log)
  try {
    const { config = await loadConfig(settings.configPath), servesHttp = true } = overrides
    if (servesHttp) await makeDataFolder(settings.dataDir)
    const app = await openApp(settings, config, log, overrides.clock, opened)
    // Before anything fires, and before the first token is made, which a failed start would never show.
    const http = servesHttp ? await prepareHttp(app, settings, opened) : null
    await app.engine.takeLease()
    // Stopped while the API still answers, so that subscribers hear how the last attempts ended.
    opened.add(() => app.engine.stop())
    const { newToken } = await ensureAdmin(app, settings.adminToken)
    await declareActions(app, config)
    const serve = await http?.signIn()

    app.engine.start()
    const serverFile = await serve?.()
    log.info({ zoneData: ZONE_DATA_VERSION }, 'The server has started')
    return { ...serverFile, app, newToken, close: opened.close }
  } catch (error) {
    await opened.close()
    throw error
  }
}

async function prepareHttp(app: App, settings: Settings, opened: Opened) {
  const { dataDir } = settings
  await checkAddress(settings)
  const { createHttpServer } = await import('./http.js')
  const http = await createHttpServer(app, settings)
  opened.add(http.close)
  return {
    /** Issues the data folder's token. The result starts to listen. */
    async signIn() {
      // A killed server's file holds the token that is about to be revoked.
      await rm(serverFilePath(dataDir), { force: true })
      const token = await issueLocalToken(app, dataDir)
      return async () => {
        opened.add(http.endWaits)
        const serverFile = { url: await listen(http.server, settings), token }
        opened.add(await leaveServerFile(dataDir, serverFile))
        return serverFile
      }
    },
  }
}

async function makeDataFolder(dataDir: string): Promise<void> {
  await makePrivateFolder(dataDir).catch((cause: unknown) => {
    throw new Error(`PUNCTUAL_DATA_DIR is wrong: ${reasonOf(cause)}. Give a folder that this user can write.`, {
      cause,
    })
  })
}

/** Lends the app with nothing started: it does not listen, fire or load the config module. */
export async function withIdleApp<Result>(settings: Settings, work: (app: App) => Promise<Result>): Promise<Result> {
  const log = await createLog('error')
  const opened = new Opened(log)
  try {
    const noConfig = { folder: process.cwd(), actions: new Map(), initializers: new Map() }
    return await work(await openApp(settings, noConfig, log, undefined, opened))
  } finally {
    await opened.close()
  }
}

async function openApp(
  settings: Settings,
  config: LoadedConfig,
  log: Logger,
  manualClock: Clock | undefined,
  opened: Opened,
): Promise<App> {
  const { dataDir, commandConcurrency, concurrency, lease, keepEvents, keepRuns, keepAudit } = settings
  const serverId = randomUUID()
  const db = await openDatabase({ url: settings.databaseUrl, dataDir, schema: settings.schema, serverId, log })
  opened.add(() => db.close())
  await distributeHistory(db, log)
  const clock = manualClock ?? (await DatabaseClock.start(db))
  if (clock instanceof DatabaseClock) opened.add(() => clock.stop())

  const configCache = new ConfigCache()
  compileCalendarsAhead(configCache, clock)
  await configCache.refresh(db)
  const credentialCache = new CredentialCache(configCache)
  const notifier = new Notifier(db, configCache, credentialCache, log)
  opened.add(() => notifier.stop())
  await notifier.start()
  const executor = createExecutor({ config, configCache, credentialCache, db, clock, dataDir, commandConcurrency, log })
  opened.add(() => executor.close())

  const lead = manualClock ? 0 : LEAD
  const engineSettings = { concurrency, lease, keepEvents, keepRuns, keepAudit, lead }
  const runtime = {
    serverId,
    db,
    clock,
    log,
    configCache,
    credentialCache,
    notifier,
    executor,
    settings: engineSettings,
  }
  const { secret } = await db.em.findOneOrFail(LogHead, 1)
  return {
    ...runtime,
    engine: new Engine(runtime),
    reader: new LogReader(db, notifier),
    cursors: new Cursors(secret, configCache),
    secret,
  }
}
