import { describe, expect, it } from 'vitest'
import { brief, call, HOUR, iso, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const never = { onEvent: { source: 'none' } }
const twice = { startToCloseTimeout: '10s', retryPolicy: { maximumAttempts: 2 } }

async function started(execution, target = call('hold'), s?) {
  s ??= await startScheduler()
  const activity = await s.create({ schedule: never, overlapPolicy: 'SKIP', target, execution })
  const { id } = await s.runNow(activity.id)
  await s.settle()
  return { s, id, next: async () => brief([await s.runNow(activity.id)])[0] }
}

describe('a handler that ignores its signal', () => {
  it('runs beside neither its retry nor the next run', async () => {
    const { s, id, next } = await started(twice)
    await s.settle(10 * SECOND)
    expect(s.held[0].signal.reason.name).toBe('TimeoutError')
    await s.settle(99 * SECOND)
    expect([s.held.length, await next()]).toEqual([1, 'SKIPPED/OVERLAP'])
    await s.release(0, 'too late')
    expect(await s.run(id)).toMatchObject({ status: 'RETRYING', reason: 'START_TO_CLOSE', output: null })
    await s.settle(SECOND)
    expect(s.held).toHaveLength(2)
  })

  it('is waited for ten times its timeout, and no longer', async () => {
    const { s, id } = await started({ ...twice, retryPolicy: { maximumAttempts: 1 } })
    await s.settle(110 * SECOND - 1)
    expect((await s.run(id)).status).toBe('RUNNING')
    await s.settle(1)
    expect(await s.run(id)).toMatchObject({ status: 'TIMED_OUT', reason: 'START_TO_CLOSE' })
  })

  it.each(['TRY_CANCEL', 'ABANDON'])('is not waited for under %s', async (cancellationType) => {
    const { s } = await started({ ...twice, cancellationType })
    await s.settle(10 * SECOND)
    await s.settle(SECOND)
    expect(s.held).toHaveLength(2)
  })

  it('keeps its run past scheduleToCloseTimeout, which then gets the blame', async () => {
    const { s, id, next } = await started({ scheduleToCloseTimeout: '10s' })
    await s.settle(20 * SECOND)
    expect([s.held[0].signal.aborted, await next()]).toEqual([true, 'SKIPPED/OVERLAP'])
    await s.release(0)
    expect(await s.run(id)).toMatchObject({ status: 'TIMED_OUT', reason: 'SCHEDULE_TO_CLOSE', attempt: 1 })
  })

  it('keeps the workflow whose step it is', async () => {
    const s = await startScheduler()
    const steps = [
      { id: 'nap', target: { sleep: '5s' } },
      { id: 'work', target: call('hold') },
    ]
    await s.must('publishWorkflow', { input: { code: 'slow', steps } })
    const { id, next } = await started({ scheduleToCloseTimeout: '10s' }, { workflow: { code: 'slow' } }, s)
    await s.settle(5 * SECOND)
    await s.settle(5 * SECOND)
    expect([s.held[0].signal.aborted, await next()]).toEqual([true, 'SKIPPED/OVERLAP'])
    await s.release(0)
    expect(await s.run(id)).toMatchObject({ status: 'TIMED_OUT', reason: 'SCHEDULE_TO_CLOSE' })
  })
})

it('tells a worker to stop at the timeout, and keeps the retry until it has', async () => {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'remote' } })
  const { id } = await started(twice, call('remote'), s)
  const claim = async () => (await s.must('claim', { actions: ['remote'] })).claimed
  const [{ lease }] = await claim()
  await s.advance(15 * SECOND)
  expect((await s.must('heartbeat', { lease })).run.status).toBe('CANCELLING')
  await s.advance(15 * SECOND)
  expect(await claim()).toEqual([])
  await s.must('finish', { lease, result: { cancelled: true } })
  expect(await s.run(id)).toMatchObject({ status: 'RETRYING', reason: 'START_TO_CLOSE' })
  await s.advance(SECOND)
  expect(await claim()).toHaveLength(1)
})

it('blames scheduleToCloseTimeout for a run that never started, when only that is set', async () => {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'remote' } })
  const execution = { scheduleToCloseTimeout: '1h' }
  await s.create({ schedule: { runAt: iso(START) }, target: call('remote'), execution })
  await s.idle()
  await s.advance(HOUR)
  expect(await s.runs()).toMatchObject([
    { reason: 'SCHEDULE_TO_CLOSE', message: 'It did not end within its scheduleToCloseTimeout of 1 hour.' },
  ])
})
