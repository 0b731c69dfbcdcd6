import { expect, it, onTestFinished, vi } from 'vitest'
import { call, startScheduler } from '../support/scheduler.js'

const nodePath = '/projects/narrow/environments/dev'

async function startWithWaiting(count, action) {
  const s = await startScheduler()
  const saveProject = (input) => s.must('saveNode', { input: { path: '/projects/narrow', ...input } })
  await s.must('saveNode', { input: { path: nodePath } })
  const { id } = await s.create({ nodePath, schedule: { every: '1d' }, target: call(action), overlapPolicy: 'ALLOW' })
  const start = async (count) => {
    for (let started = 0; started < count; started++) await s.runNow(id)
    await s.settle()
  }
  await start(count)
  return { ...s, id, saveProject, start }
}

it('counts toward maxRunning the runs that began while the node had no limit', async () => {
  const s = await startWithWaiting(2, 'hold')
  await s.saveProject({ maxRunning: 3 })
  await s.start(2)
  expect(s.held).toHaveLength(3)
  await s.saveProject({ maxRunning: null })
  await s.settle()
  await s.saveProject({ maxRunning: 3 })
  await s.start(2)
  await s.release(0)
  expect(s.held).toHaveLength(4)
  await s.release(1)
  expect(s.held).toHaveLength(5)
})

it('looks through the waiting runs once, however many turns it takes to let them in', async () => {
  const s = await startWithWaiting(0, 'ok')
  await s.saveProject({ maxRunning: 2, state: 'PAUSED' })
  await s.start(20)
  const statements = []
  const { db } = s.app
  const transaction = db.transaction.bind(db)
  const spy = vi.spyOn(db, 'transaction').mockImplementation((work, options) =>
    transaction((tx) => {
      const query = tx.query.bind(tx)
      tx.query = (statement, values) => (statements.push(statement.text ?? statement), query(statement, values))
      return work(tx)
    }, options),
  )
  onTestFinished(() => spy.mockRestore())
  await s.saveProject({ state: 'READY' })
  await s.idle()
  expect(s.calls).toHaveLength(20)
  const times = (pattern) => statements.filter((text) => pattern.test(text)).length
  expect(times(/advisory_xact_lock.*'limiters'/)).toBeGreaterThanOrEqual(10)
  expect([times(/starts_with/), times(/reason = 'NODE_PAUSED'/)]).toEqual([1, 1])
})
