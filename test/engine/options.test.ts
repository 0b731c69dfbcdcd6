import { expect, it } from 'vitest'
import { brief, call, HOUR, iso, MINUTE, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const MANUAL = { schedule: { runAt: '2099-01-01T00:00:00Z' } }

it("gives a step its workflow's scheduleToCloseTimeout, and with it unlimited attempts", async () => {
  const s = await startScheduler()
  const execution = { retryPolicy: { initialInterval: '1s', backoffCoefficient: 1 } }
  await s.must('publishWorkflow', {
    input: { code: 'w', steps: [{ id: 'a', target: call('fail', { until: 8 }), execution }] },
  })
  const { id } = await s.create({
    ...MANUAL,
    target: { workflow: { code: 'w' } },
    execution: { scheduleToCloseTimeout: '1h' },
  })
  const run = await s.runNow(id)
  for (let second = 0; second < 9; second++) await s.advance(SECOND)
  expect(await s.run(run.id, 'status children { nodes { attempt } }')).toEqual({
    status: 'SUCCEEDED',
    children: { nodes: [{ attempt: 8 }] },
  })
})

it('runs no more commands at once than the command concurrency, and handlers beside them', async () => {
  const s = await startScheduler({
    settings: { commandConcurrency: 2 },
    config: { actions: { nap: { command: ['sleep', '600'] } } },
  })
  const { id } = await s.create({ ...MANUAL, target: call('nap'), overlapPolicy: 'ALLOW' })
  const runs = [await s.runNow(id), await s.runNow(id), await s.runNow(id)]
  const handled = await s.runNow((await s.create({ ...MANUAL, target: call('ok') })).id)
  const statuses = async () => brief(await s.runs(id))
  const patiently = { timeout: 30_000 }
  await expect.poll(async () => (await s.run(handled.id)).status, patiently).toBe('SUCCEEDED')
  await expect.poll(statuses, patiently).toEqual(['RUNNING', 'RUNNING', 'QUEUED'])
  await s.cancel(runs[0].id)
  await expect.poll(statuses, patiently).toEqual(['CANCELLED', 'RUNNING', 'RUNNING'])
})

it('lets an admitted run retry while its activity is disabled', async () => {
  const s = await startScheduler()
  const { id } = await s.create({ schedule: { cron: '0 * * * *' }, target: call('fail', { until: 2 }) })
  await s.advance(HOUR)
  await s.setEnabled(id, false)
  await s.advance(MINUTE)
  expect(await s.runs(id)).toMatchObject([{ status: 'SUCCEEDED', attempt: 2 }])
})

it('keeps runNow and a backfill clear of calendars, and refuses a backfill of more than 1,000', async () => {
  const s = await startScheduler()
  await s.must('saveCalendar', { input: { code: 'always', crons: ['* * * * *'] } })
  const { id } = await s.create({
    schedule: { cron: '* * * * *' },
    calendars: [{ code: 'always' }],
    target: call('ok'),
  })
  await s.runNow(id)
  await s.advance(MINUTE)
  await s.must('backfill', { id, from: iso(START + MINUTE), to: iso(START + MINUTE) })
  await s.idle()
  expect(brief(await s.runs(id))).toEqual(['SUCCEEDED', 'SKIPPED/CALENDAR', 'SUCCEEDED'])
  expect((await s.tries.backfill({ id, from: iso(START - 1000 * MINUTE), to: iso(START) })).userErrors).toMatchObject([
    { code: 'TOO_LARGE', message: expect.stringMatching(/^1001 occurrences.*limit is 1000/) },
  ])
})
