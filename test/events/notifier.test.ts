import { pino } from 'pino'
import { expect, it, onTestFinished } from 'vitest'
import { ConfigCache } from '../../src/db/config-cache.js'
import { CredentialCache } from '../../src/db/credential-cache.js'
import { Notifier } from '../../src/events/notifier.js'
import { open, place } from '../db/open.js'
import { migratedDatabase } from '../support/database.js'
import { onPostgres } from '../support/scheduler.js'

// A server that thinks itself alone hints ten times less often.
it.runIf(onPostgres)('lets a newcomer know of a server that commits nothing', async () => {
  const shared = await place(migratedDatabase)
  async function start() {
    const config = new ConfigCache()
    const notifier = new Notifier(await open(shared), config, new CredentialCache(config), pino({ enabled: false }))
    await notifier.start()
    onTestFinished(() => notifier.stop())
    await expect.poll(() => notifier['hearsItself'], { timeout: 30_000 }).toBe(true)
    return notifier
  }
  const first = await start()
  expect(first['others'].size).toBe(0)
  const second = await start()
  await expect
    .poll(() => [first, second].map((notifier) => notifier['others'].size), { timeout: 30_000 })
    .toEqual([1, 1])
})
