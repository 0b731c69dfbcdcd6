import { expect, it, onTestFinished } from 'vitest'
import { createClient } from '../../src/client/index.js'
import { startServerProcess } from '../support/process.js'
import { operationsOf, startScheduler } from '../support/scheduler.js'

const note = (key) => ({ key, schedule: { cron: '0 0 1 1 *' }, target: { notify: { title: 'x' } } })

async function keysOf(events, count) {
  const keys = []
  while (keys.length < count) keys.push((await events.next()).value.activity.key)
  return keys
}

it('hears of what the client does right after subscribing', async () => {
  const client = createClient(await startScheduler({ realClock: true }))
  const states = []
  client.onConnectionState((state) => states.push(state))
  const events = client.runEvents()
  await client.createActivity({ ...note('a'), schedule: { runAt: '2020-01-01T00:00:00Z' } })
  const types = []
  for await (const { type } of events) if (types.push(type) === 3) break
  expect(types).toEqual(['FIRED', 'STARTED', 'SUCCEEDED'])
  await expect.poll(() => states).toEqual(['connecting', 'connected', 'idle'])
})

it('resumes across kills of the server with no gap, before its first event and after', async () => {
  const server = await startServerProcess()
  onTestFinished(() => server.close())
  // Holding back the token holds back the reconnection, until what must not be missed has happened.
  let limiter = Promise.resolve()
  const client = createClient({ url: server.url, token: () => limiter.then(() => server.token) })
  const events = client.activityEvents()
  onTestFinished(() => void events.return())
  await events.ready
  for (const keys of [['a', 'b'], ['c']]) {
    await expect.poll(() => client.connectionState, { timeout: 30_000 }).toBe('connected')
    let open
    limiter = new Promise((resolve) => (open = resolve))
    await server.restart()
    expect(client.connectionState).toBe('reconnecting')
    for (const key of keys) await operationsOf(server).create(note(key))
    open()
    expect(await keysOf(events, keys.length)).toEqual(keys)
  }
})

it('gives a slow reader every event once, in order', async () => {
  const client = createClient(await startScheduler())
  const events = client.activityEvents()
  const keys = Array.from({ length: 2400 }, (_, n) => `k${n}`)
  for (let start = 0; start < keys.length; start += 800)
    await client.applyActivities({ activities: keys.slice(start, start + 800).map(note) })
  await expect.poll(() => events.unread.length, { timeout: 30_000 }).toBe(2000)
  expect(await keysOf(events, keys.length)).toEqual(keys)
  await events.return()
})

it('ends on its signal, and throws what no retry can mend', async () => {
  const s = await startScheduler()
  const client = createClient(s)
  const stop = new AbortController()
  const waiting = client.runEvents({}, { signal: stop.signal }).next()
  stop.abort()
  expect(await waiting).toEqual({ done: true, value: undefined })

  await expect(client.subscribe('subscription { runEvents { type } }').next()).rejects.toThrow('could not resume')
  await expect(client.runEvents({}, { after: 'nonsense' }).next()).rejects.toThrow(/cursor/)
  const { eventCursor: after } = await client.runs()
  const stranger = createClient({ url: s.url, token: 'wrong' })
  await expect(stranger.runEvents({}, { after }).next()).rejects.toMatchObject({ code: 'UNAUTHENTICATED' })
})
