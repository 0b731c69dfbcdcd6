import { on, once } from 'node:events'
import { stringifyMessage } from 'graphql-ws'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { WebSocket } from 'ws'
import { startTestServer } from '../support/server.js'
import { createMany } from './operations.js'

const server = await startTestServer()
afterAll(() => server.close())

const INIT = { type: 'connection_init', payload: { authorization: `Bearer ${server.token}` } }
const subscribe = (id: string, query = 'subscription { runEvents { type } }') => ({
  id,
  type: 'subscribe',
  payload: { query },
})

async function open(protocols = ['graphql-transport-ws']) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, protocols)
  onTestFinished(() => socket.terminate())
  const messages = on(socket, 'message')
  const closed = once(socket, 'close').then(([code, reason]) => `${code} ${reason}`)
  await once(socket, 'open')
  return {
    closed,
    send: (...sent) => sent.forEach((message) => socket.send(JSON.stringify(message))),
    next: async () => JSON.parse((await messages.next()).value[0]),
  }
}

async function acknowledged() {
  const socket = await open()
  socket.send(INIT)
  expect(await socket.next()).toEqual({ type: 'connection_ack' })
  return socket
}

it.each([
  ['4400 Invalid message received', [{ type: 'start' }]],
  ['4400 Unexpected message of type connection_ack received', [{ type: 'connection_ack' }]],
  ['4400 Unexpected message of type next received', [{ id: 'a', type: 'next', payload: {} }]],
  ['4409 Subscriber for a already exists', [subscribe('a'), subscribe('a')]],
  ['4409 That id is in use.', [subscribe('é'.repeat(60)), subscribe('é'.repeat(60))]],
  ['4429 Too many initialisation requests', [INIT]],
])('closes with %s', async (closing, messages) => {
  const socket = await acknowledged()
  socket.send(...messages)
  expect(await socket.closed).toBe(closing)
})

it('closes a socket that subscribes too early, or speaks another protocol', async () => {
  const early = await open()
  early.send(subscribe('a'))
  expect(await early.closed).toBe('4401 Unauthorized')
  expect(await (await open([])).closed).toBe('4406 Subprotocol not acceptable')
})

it('answers a ping with its payload, and ignores a pong and an unknown id', async () => {
  const socket = await open()
  socket.send({ type: 'pong' }, { id: 'a', type: 'complete' }, { type: 'ping', payload: { n: 1 } })
  expect(await socket.next()).toEqual({ type: 'pong', payload: { n: 1 } })
})

it('frees an id after an error or a complete from either side, and sends nothing more for it', async () => {
  const socket = await acknowledged()
  for (const query of ['{', 'subscription { runEvents(after: "wrong") { type } }']) {
    socket.send(subscribe('a', query))
    expect(await socket.next()).toMatchObject({ id: 'a', type: 'error', payload: [{ message: expect.any(String) }] })
  }
  socket.send(subscribe('a'), { id: 'a', type: 'complete' })
  for (let round = 0; round < 2; round++) {
    socket.send(subscribe('a', '{ __typename }'))
    expect(await socket.next()).toEqual({ id: 'a', type: 'next', payload: { data: { __typename: 'Query' } } })
    expect(await socket.next()).toEqual({ id: 'a', type: 'complete' })
  }
})

it('writes a result byte for byte as graphql-ws would', async () => {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws')
  onTestFinished(() => socket.terminate())
  const messages = on(socket, 'message')
  const next = async () => String((await messages.next()).value[0])
  await once(socket, 'open')
  socket.send(JSON.stringify(INIT))
  await next()
  const id = '"}\\ \u2028 😀 \ud800'
  socket.send(JSON.stringify(subscribe(id, 'subscription { activityEvents { activity { name } } }')))
  await expect.poll(() => server.app.reader.subscribers).toBe(1)
  const name = '"quoted" \\ \n é 😀'
  await createMany(server, ['a', 'b', 'c'], { name })
  const payload = { data: { activityEvents: { activity: { name } } } }
  for (let count = 0; count < 3; count++) expect(await next()).toBe(stringifyMessage({ id, type: 'next', payload }))
})
