import { setTimeout } from 'node:timers/promises'
import { afterAll, expect, it } from 'vitest'
import { startTestServer } from '../support/server.js'
import { rawReceiver } from './listening.js'
import { ONCE, schedulingOn } from './scheduling.js'

const server = await startTestServer()
afterAll(() => server.close())
const admin = schedulingOn(server)
const OK = 'HTTP/1.1 204 No Content\r\n\r\n'

/** The second of two runs, and how often it was sent. The receiver answers a connection's first request alone. */
async function secondRun(drop, more?) {
  const { url, ids } = await rawReceiver((socket, count) => (count === 1 ? socket.write(OK) : drop(socket)))
  await admin.run({ outbound: { url } })
  const { id, status, attempt } = await admin.run({ outbound: { url } }, more)
  return { status, attempt, sent: ids.filter((each) => each === id).length }
}

it.each(['end', 'resetAndDestroy'])('spends no attempt on a connection that meets its request with %s', async (how) => {
  expect(await secondRun((socket) => socket[how]())).toEqual({ status: 'SUCCEEDED', attempt: 1, sent: 2 })
})

it('gives the last attempt a new connection, and so sends it at most once', async () => {
  expect(await secondRun((socket) => socket.end(), ONCE)).toEqual({ status: 'SUCCEEDED', attempt: 1, sent: 1 })
})

it.each([
  ['has begun to answer', (socket) => socket.end('HTTP/1.')],
  ['has had time to work', (socket) => setTimeout(1200).then(() => socket.end())],
])('counts the attempt when the receiver %s', async (_, drop) => {
  expect(await secondRun(drop)).toEqual({ status: 'RETRYING', attempt: 1, sent: 1 })
})

it('counts the attempt when the new connection is dropped too', async () => {
  const { url, ids } = await rawReceiver((socket) => (ids.length === 1 ? socket.write(OK) : socket.end()))
  await admin.run({ outbound: { url } })
  const run = await admin.run({ outbound: { url } })
  expect([run.status, run.error.type, ids.slice(1)]).toEqual(['RETRYING', 'NETWORK_ERROR', [run.id, run.id]])
})
