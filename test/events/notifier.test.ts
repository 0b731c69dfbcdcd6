import { pino } from 'pino'
import { expect, it, onTestFinished } from 'vitest'
import { Rules } from '../../src/db/config-cache.js'
import { Pulse } from '../../src/events/notifier.js'
import { open, place } from '../db/open.js'
import { onPostgres } from '../support/scheduler.js'

// A server that thinks itself alone hints ten times less often.
it.runIf(onPostgres)('lets a newcomer know of a server that commits nothing', async () => {
  const shared = await place()
  async function start() {
    const pulse = new Pulse(await open(shared), new Rules(), pino({ enabled: false }))
    await pulse.start()
    onTestFinished(() => pulse.stop())
    await expect.poll(() => pulse['hearsItself'], { timeout: 30_000 }).toBe(true)
    return pulse
  }
  const first = await start()
  expect(first['others'].size).toBe(0)
  const second = await start()
  await expect.poll(() => [first, second].map((pulse) => pulse['others'].size), { timeout: 30_000 }).toEqual([1, 1])
})
