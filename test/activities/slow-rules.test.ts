import { expect, it, vi } from 'vitest'
import * as reading from '../../src/services/activities/read-definition.js'
import { call, startScheduler } from '../support/scheduler.js'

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
