import { afterAll, beforeAll, expect, it } from 'vitest'
import { createClient } from '../../src/client/index.js'
import { startTestServer } from '../support/server.js'
let server
beforeAll(async () => {
  server = await startTestServer({ realClock: true })
})
afterAll(() => server.close())
it('hears of what the client does right after subscribing', async () => {
  const client = createClient(server)
  const states = []
  client.onConnectionState((state) => states.push(state))
  const events = client.runEvents()
  await client.createActivity({ schedule: { runAt: '2020-01-01T00:00:00Z' }, target: { notify: { title: 'x' } } })
  const types = []
  for await (const { type } of events) if (types.push(type) === 3) break
  expect(types).toEqual(['FIRED', 'STARTED', 'SUCCEEDED'])
  await expect.poll(() => states).toEqual(['connecting', 'connected', 'idle'])
})
