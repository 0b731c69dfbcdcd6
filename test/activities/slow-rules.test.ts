import { expect, it, vi } from 'vitest'
import * as reading from '../../src/services/activities/read-definition.js'
import { workSoFar } from '../../src/time/work-meter.js'
import { call, DAY, startScheduler } from '../support/scheduler.js'

it('lets the event loop turn while it applies rules that are slow to check', async () => {
  const s = await startScheduler()
  const read = reading.readNewDefinition
  const turns = []
  let turn = 0
  vi.spyOn(reading, 'readNewDefinition').mockImplementation((...args) => {
    turns.push(turn)
    setImmediate(() => turn++)
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15)
    return read(...args)
  })
  await s.apply(['a', 'b', 'c', 'd'].map((key) => ({ key, schedule: { every: '1h' }, target: call('ok') })))
  expect(new Set(turns).size).toBeGreaterThan(2)
})

/** Every 23:59:59, which comes to one second of the day once in 236 years. */
const rare = (second) => ({ rrule: `FREQ=SECONDLY;INTERVAL=86399;BYHOUR=3;BYMINUTE=7;BYSECOND=${second}` })

/** The work of searches that is done while a transaction is open, and in all. */
async function workOf(s, action) {
  const { db } = s.app
  const transaction = db.transaction.bind(db)
  const work = { inside: 0, all: -workSoFar() }
  const spy = vi.spyOn(db, 'transaction').mockImplementation(async (...args) => {
    const before = workSoFar()
    return transaction(...args).finally(() => (work.inside += workSoFar() - before))
  })
  await action()
  spy.mockRestore()
  return { ...work, all: work.all + workSoFar() }
}

it('searches rules that seldom fire before its transaction, when it creates, applies and replaces them', async () => {
  const s = await startScheduler()
  const fields = [
    {},
    { jitter: '1m' },
    { startAt: '2020-01-01T00:00:00Z', jitter: '1m' },
    { timeZone: 'Europe/Berlin' },
  ]
  const list = (first) =>
    fields.map((more, index) => ({ key: `${index}`, schedule: rare(first + index), target: call('ok'), ...more }))
  const actions = [
    () => s.create({ schedule: rare(59), target: call('ok'), jitter: '1m' }),
    () => s.apply(list(0)),
    () => s.apply(list(10)),
    () => s.apply(list(10).map((each) => ({ ...each, dstGap: 'SKIP' }))),
  ]
  for (const action of actions) {
    await s.advance(DAY)
    expect(await workOf(s, action)).toEqual({ inside: 0, all: expect.toSatisfy((work) => work > 100_000) })
  }
})

it('searches nothing for a caller who may not apply, nor past a rule that is refused', async () => {
  const s = await startScheduler()
  const { secret } = await s.must('createToken', { input: { readOnly: true } })
  const item = (key, schedule) => ({ key, schedule, target: call('ok') })
  const { all } = await workOf(s, async () => {
    const forbidden = await s.tries.apply({ input: { activities: [item('a', rare(30))] } }, secret)
    expect(forbidden.userErrors).toMatchObject([{ code: 'FORBIDDEN' }])
    const refused = await s.tries.apply({
      input: { activities: [item('a', { rrule: 'FREQ=NEVER' }), item('b', rare(31))] },
    })
    expect(refused.userErrors).toMatchObject([{ field: ['input', 'activities', '0', 'schedule', 'rrule'] }])
  })
  expect(all).toBe(0)
})
