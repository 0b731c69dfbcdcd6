import { expect, it } from 'vitest'
import { endRun } from '../../src/engine/runs/end-run.js'
import { transact } from '../../src/engine/unit-of-work/transact.js'
import { call, startScheduler } from '../support/scheduler.js'

it('keeps a large input that was not read, when another run that ends with it gets a new one', async () => {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'remote' } })
  const inputs = ['x'.repeat(100_000), 'small']
  const runs = []
  for (const input of inputs) {
    const { id } = await s.create({ schedule: { onEvent: { source: 'none' } }, target: call('remote') })
    runs.push({ activityId: id, ...(await s.runNow(id, { input })) })
  }
  await transact(s.app, {}, async (uow) => {
    await uow.lockActivities(runs.map(({ activityId }) => activityId))
    await uow.lockRunsById(runs.map(({ id }) => id))
    uow.runs.get(runs[1].id).row.given = { input: 'changed' }
    for (const { id } of runs) endRun(uow, uow.runs.get(id), 'CANCELLED', {})
  })
  await s.idle()
  expect((await s.run(runs[0].id)).input).toBe(inputs[0])
  expect((await s.run(runs[1].id)).input).toBe('changed')
})
