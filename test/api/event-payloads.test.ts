import { expect, it } from 'vitest'
import { startScheduler } from '../support/scheduler.js'

it('reads back the payload of a trigger event as it was sent, also a text that looks like JSON', async () => {
  const s = await startScheduler()
  for (const [index, payload] of ['123', '{"a":1}', 'plain?', 0, false, [1, { b: null }], { z: 1, a: '2' }].entries()) {
    const input = { projectCode: 'default', source: 'shop', sourceEventId: String(index), payload }
    const { id } = (await s.must('publishEvent', { input })).triggerEvent
    const { triggerEvent } = await s.gql('query ($id: ID!) { triggerEvent(id: $id) { payload } }', { id })
    expect(JSON.stringify(triggerEvent.payload)).toBe(JSON.stringify(payload))
  }
})
