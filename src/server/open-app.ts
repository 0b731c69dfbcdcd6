import type { Logger } from 'pino'
import { compileCalendarsAhead } from '../catalog/calendars.js'
import type { LoadedConfig } from '../catalog/config.js'
import type { Clock } from '../db/clock/clock.js'
import { DatabaseClock } from '../db/clock/database-clock.js'
import { ConfigCache } from '../db/config-cache.js'
import { CredentialCache } from '../db/credential-cache.js'
import { openDatabase } from '../db/database.js'
import type { Backend } from '../db/driver/backend.js'
import { LogHead } from '../db/entities/log.js'
import { distributeHistory } from '../db/postgres/citus.js'
import { Engine } from '../engine/index.js'
import { Cursors } from '../events/cursors.js'
import { LogReader } from '../events/log-reader.js'
import { Notifier } from '../events/notifier.js'
import type { App } from '../services/app.js'
import { StoredCalls } from '../services/calls/stored-calls.js'
import { createExecutor } from '../targets/executor.js'
import type { Opened } from './opened.js'
import type { Settings } from './settings.js'

export { declareActions } from '../services/catalog/declare-actions.js'
export { ensureAdmin } from '../services/tokens/first-admin.js'

const LEAD = 1000

interface Groundwork {
  config: LoadedConfig
  log: Logger
  serverId: string
  backend: Backend
  manualClock?: Clock
  opened: Opened
}

/** Opens the database, and puts together all that stands on it. Nothing fires yet. */
export async function openApp(
  settings: Settings,
  { config, log, serverId, backend, manualClock, opened }: Groundwork,
): Promise<App> {
  const { dataDir, commandConcurrency, concurrency, lease, keepEvents, keepRuns, keepAudit, publicUrl, mail } = settings
  const db = await openDatabase({ dataDir, schema: settings.schema, serverId, log }, backend)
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
  const executor = createExecutor({
    config,
    configCache,
    credentialCache,
    db,
    clock,
    dataDir,
    commandConcurrency,
    mail,
    log,
  })
  opened.add(() => executor.close())

  const lead = manualClock ? 0 : LEAD
  const engineSettings = { concurrency, lease, keepEvents, keepRuns, keepAudit, publicUrl, lead }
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
  const engine = new Engine(runtime)
  return {
    ...runtime,
    engine,
    storedCalls: new StoredCalls({ ...runtime, engine }, async () => (await import('../api/read-call.js')).readCall),
    reader: new LogReader(db, notifier),
    cursors: new Cursors(secret, configCache),
    secret,
  }
}
