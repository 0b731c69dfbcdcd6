import { expect, it } from 'vitest'
import { call, HOUR, MINUTE, startScheduler } from '../support/scheduler.js'

const hourly = { name: 'A', schedule: { cron: '0 * * * *' }, target: call('ok') }
const titlesOf = async (s) => (await s.notifications()).map(({ title }) => title)

it('tells the creator once for each streak of rejections, misses or timeouts', async () => {
  const s = await startScheduler()
  const setState = (state) => s.must('saveNode', { input: { path: '/projects/default', state } })
  const { id } = await s.create({ ...hourly, missedRunPolicy: 'SKIP' })
  await setState('ARCHIVED')
  await s.advance(HOUR)
  await s.advance(HOUR)
  await setState('READY')
  await s.advance(HOUR)
  await setState('ARCHIVED')
  await s.advance(HOUR)
  await setState('READY')
  await s.advance(1.5 * HOUR)
  await s.advance(HOUR)
  await s.update(id, { target: call('hold'), execution: { retryPolicy: { maximumAttempts: 1 } } })
  await s.settle(30 * MINUTE)
  await s.settle(5 * MINUTE)
  await s.release(0)
  expect(await titlesOf(s)).toEqual(['"A" was rejected', '"A" was rejected', '"A" was missed', '"A" timed out'])
})

it('says nothing of an overlap or a cancellation, and nothing at all with an empty notify', async () => {
  const s = await startScheduler()
  const held = await s.create({ ...hourly, target: call('hold', { obeys: true }) })
  const run = await s.runNow(held.id)
  expect(await s.runNow(held.id)).toMatchObject({ reason: 'OVERLAP' })
  await s.cancel(run.id)
  const target = call('fail', { error: { retryable: false } })
  const silent = await s.create({ ...hourly, target, notify: [], pauseAfterFailures: 1 })
  await s.runNow(silent.id)
  await s.idle()
  expect(await s.activity(silent.id)).toMatchObject({ disabledReason: 'TOO_MANY_FAILURES' })
  expect(await titlesOf(s)).toEqual([])
})
