// Most of the server is imported late, so that it loads while the embedded database starts in its own thread.
import { randomUUID } from 'node:crypto'
import type { DestinationStream, Logger } from 'pino'
import { loadConfig } from '../catalog/config-module.js'
import type { LoadedConfig } from '../catalog/config.js'
import type { Clock } from '../db/clock/clock.js'
import { makePrivateFolder } from '../db/embedded/data-folder.js'
import { reasonOf } from '../db/errors.js'
import { openBackend } from '../db/open-backend.js'
import { checkPlatform } from '../model/platform.js'
import type { App } from '../services/app.js'
import { ZONE_DATA_VERSION } from '../time/zone-data.js'
import { createLog } from './log.js'
import { Opened } from './opened.js'
import type { Settings } from './settings.js'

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
  /** In place of the database that the settings name. */
  openBackend?: typeof openBackend
}

/** Fails with one line that is fit to print, and then leaves nothing open. */
export async function startServer(settings: Settings, overrides: Overrides = {}): Promise<RunningServer> {
  checkPlatform()
  const log = await createLog(settings.logLevel, overrides.logTo)
  const opened = new Opened(log)
  try {
    const { config = await loadConfig(settings.configPath), servesHttp = true } = overrides
    if (servesHttp) await makeDataFolder(settings.dataDir)
    const database = await beginDatabase(settings, log, overrides.openBackend)
    const [{ openApp, ensureAdmin, declareActions }, served] = await Promise.all([
      import('./open-app.js'),
      servesHttp ? import('./serve-http.js') : null,
    ])
    const app = await openApp(settings, { ...database, config, log, manualClock: overrides.clock, opened })
    // Before anything fires, and before the first token is made, which a failed start would never show.
    const http = await served?.prepareHttp(app, settings, opened)
    await app.engine.takeLease()
    // Stopped while the API still answers, so that subscribers hear how the last attempts ended.
    opened.add(() => app.engine.stop())
    const { newToken } = await ensureAdmin(app, settings.adminToken)
    opened.add(() => app.storedCalls.stop())
    // First, since this start may retire an action that they name.
    await app.storedCalls.start()
    await declareActions(app, config)
    const serve = await http?.signIn()

    app.engine.start()
    const serverFile = await serve?.()
    app.settings.publicUrl ??= serverFile?.url
    log.info({ zoneData: ZONE_DATA_VERSION }, 'The server has started')
    return { ...serverFile, app, newToken, close: opened.close }
  } catch (error) {
    await opened.close()
    throw error
  }
}

async function beginDatabase({ databaseUrl: url, dataDir }: Settings, log: Logger, open = openBackend) {
  const serverId = randomUUID()
  return { serverId, backend: await open({ url, dataDir, serverId, log }) }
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
    const database = await beginDatabase(settings, log)
    const { openApp } = await import('./open-app.js')
    return await work(await openApp(settings, { ...database, config: noConfig, log, opened }))
  } finally {
    await opened.close()
  }
}
