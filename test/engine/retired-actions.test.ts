import { expect, it } from 'vitest'
import { brief, call, HOUR, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { runningDatabase } from '../support/warm-database.js'

it('keeps due work for a server that restarts after one with another config module', async () => {
  const database = await runningDatabase()
  const config = { actions: { report: async () => 'sent' } }
  const first = await startScheduler({ database, config })
  const { id } = await first.create({ name: 'Report', schedule: { runAt: iso(START + HOUR) }, target: call('report') })
  await first.stop()

  const other = await startScheduler({ database })
  await other.advance(HOUR)
  expect(await other.runs(id)).toMatchObject([{ status: 'QUEUED', message: expect.stringContaining('"report"') }])
  expect(await other.notifications()).toMatchObject([{ title: '"Report" waits for its server' }])
  const { userErrors } = await other.tries.create({ input: { schedule: { every: '1h' }, target: call('report') } })
  expect(userErrors).toMatchObject([{ code: 'NOT_FOUND' }])
  await other.stop()

  const again = await startScheduler({ database, config, now: START + HOUR })
  await again.idle()
  expect(brief(await again.runs(id))).toEqual(['SUCCEEDED'])
})
