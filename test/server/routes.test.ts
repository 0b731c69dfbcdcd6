import { once } from 'node:events'
import { Agent, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { CloudEvent, HTTP } from 'cloudevents'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { WebSocket } from 'ws'
import { startTestServer, type TestServer } from '../support/server.js'
import { addMember, create } from './operations.js'

const FRIEND = 'https://app.example.com'

let server: TestServer
beforeAll(async () => void (server = await startTestServer({ settings: { corsOrigins: [FRIEND] } })))
afterAll(() => server.close())

const call = (path: string, init: RequestInit = {}, token = server.token) =>
  fetch(server.url + path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } })

it('says that it lives and is ready, to anyone', async () => {
  for (const path of ['/healthz', '/readyz']) expect((await fetch(server.url + path)).status).toBe(200)
})

it('gives metrics to an admin alone', async () => {
  await create(server, { schedule: { every: '1h' }, maximumRunCount: 1 })
  await server.advance(3_600_250)
  const subscription = await server.subscribe('subscription { runEvents { type } }')
  const lines = (await (await call('/metrics')).text()).split('\n')
  await subscription.close()
  expect(lines).toEqual(
    expect.arrayContaining([
      'punctual_runs_total{status="SUCCEEDED"} 1',
      'punctual_lateness_seconds_count 1',
      'punctual_lateness_seconds_sum 0.25',
      'punctual_queue_depth 0',
      'punctual_queue_oldest_age_seconds 0',
      'punctual_subscribers 1',
      'punctual_database_connections{state="waiting"} 0',
    ]),
  )
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401)
  expect((await call('/metrics', {}, (await addMember(server, 'mia')).token)).status).toBe(403)
})

it('serves no file from outside its pages', async () => {
  for (const path of ['/playground/..%2fsrc/cli/main.js', '/..%2fsrc/cli/main.js', '/src/cli/main.js', '/%00']) {
    expect((await fetch(server.url + path)).status, path).toBeOneOf([400, 403, 404])
  }
})

it('answers over HTTP/1.1 a client that offers to upgrade to HTTP/2', async () => {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 })
  const headers = {
    connection: 'Upgrade, HTTP2-Settings',
    upgrade: 'h2c',
    'http2-settings': '',
    authorization: `Bearer ${server.token}`,
    'content-type': 'application/json',
  }
  for (const reused of [false, true]) {
    const sent = request(`${server.url}/graphql`, { method: 'POST', headers, agent }).end('{"query": "{ __typename }"}')
    const [response] = await once(sent, 'response')
    expect([response.statusCode, sent.reusedSocket]).toEqual([200, reused])
    expect(await json(response)).toEqual({ data: { __typename: 'Query' } })
  }
  agent.destroy()
})

describe('other origins', () => {
  it('lets browsers call from a listed origin only', async () => {
    const allowed = async (origin: string, method: string) => {
      const response = await fetch(`${server.url}/graphql`, {
        method,
        headers: { origin, 'access-control-request-method': 'POST', 'access-control-request-headers': 'authorization' },
      })
      return response.headers.get('access-control-allow-origin')
    }
    expect([await allowed(FRIEND, 'OPTIONS'), await allowed(FRIEND, 'POST')]).toEqual([FRIEND, FRIEND])
    expect(await allowed('https://other.example.com', 'OPTIONS')).toBeNull()
  })

  it('opens a socket for its own origin and a listed one only', async () => {
    const open = async (origin: string) => {
      const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { origin })
      await once(socket, 'open')
      socket.terminate()
    }
    await open(server.url)
    await open(FRIEND)
    for (const origin of ['https://other.example.com', 'null']) await expect(open(origin)).rejects.toThrow(/403/)
  })
})

describe('CloudEvents', () => {
  const post = async ({ headers, body }, project = 'default', token?: string) => {
    const response = await call(`/projects/${project}/events`, { method: 'POST', headers, body }, token)
    return { status: response.status, ...(await response.json()) }
  }
  const stored = async ({ id }) =>
    (await server.gql(`{ triggerEvent(id: "${id}") { source sourceEventId type payload runs { status } } }`))
      .triggerEvent
  const attributes = (id: string) => ({ specversion: '1.0', id, source: '/shop', type: 'order.paid' })
  const structured = (event: object) => ({
    headers: { 'content-type': 'application/cloudevents+json;charset=UTF-8' },
    body: JSON.stringify(event),
  })
  const binary = (id: string, type: string, body) => ({
    headers: { ...HTTP.binary(new CloudEvent(attributes(id))).headers, 'content-type': type },
    body,
  })

  it('takes both modes as one event, which starts its runs once', async () => {
    await create(server, { schedule: { onEvent: { source: '/shop', match: { total: 7 } } } })
    const event = new CloudEvent({ ...attributes('1'), data: { total: 7 } })
    const first = await post(HTTP.structured(event))
    expect(first).toEqual({ status: 202, id: expect.any(String), deduplicated: false })
    expect(await post(HTTP.binary(event))).toEqual({ status: 200, id: first.id, deduplicated: true })
    await server.idle()
    expect(await stored(first)).toEqual({
      source: '/shop',
      sourceEventId: '1',
      type: 'order.paid',
      payload: { total: 7 },
      runs: [{ status: 'SUCCEEDED' }],
    })
  })

  it.each([
    [structured({ ...attributes('zero'), data: 0 }), 0],
    [structured({ ...attributes('encoded'), datacontenttype: 'application/json', data_base64: btoa('[1]') }), [1]],
    [binary('suffix', 'application/vnd.shop+json', '{"a":1}'), { a: 1 }],
    [binary('text', 'text/plain', 'grüß'), 'grüß'],
    [binary('bytes', 'application/octet-stream', new Uint8Array([255, 0])), '/wA='],
    [binary('empty', 'application/json', undefined), null],
    [binary('latin', 'text/plain; charset="ISO-8859-1"', Buffer.from('grüß', 'latin1')), 'grüß'],
    [binary('xml', 'application/atom+xml', '<a/>'), '<a/>'],
    [binary('legible bytes', 'application/protobuf', 'abcd'), btoa('abcd')],
    [structured({ ...attributes('untyped'), data_base64: btoa('[1]') }), btoa('[1]')],
    [structured({ ...attributes('string'), data: '[1]', data_base64: null, time: null }), '[1]'],
    [structured({ ...attributes('extended'), schemaurl: 'a', datacontentencoding: 'base64', data: 1 }), 1],
  ])('reads the data of %#', async (message, payload) => {
    expect((await stored(await post(message))).payload).toEqual(payload)
  })

  it('decodes the quoting and the percent-encoding of headers', async () => {
    expect((await stored(await post(binary('"b \\"%22"', 'text/plain', '')))).sourceEventId).toBe('b ""')
    expect((await stored(await post(binary('a%20%C3%BC', 'text/plain', '')))).sourceEventId).toBe('a ü')
  })

  it.each([
    ['%e2%82%ac%41', '€A'],
    ['%2541', '%41'],
    ['100%', '100%'],
    [Buffer.from('café').toString('latin1'), 'café'],
  ])('reads the header %s as %s', async (header, id) => {
    expect((await stored(await post(binary(header, 'text/plain', '')))).sourceEventId).toBe(id)
  })

  it.each([
    ['id', binary('%C0%A0', 'text/plain', '')],
    ['data', binary('x', 'text/plain', new Uint8Array([255]))],
    ['data', binary('x', 'text/plain; charset=runes', 'a')],
    ['data_base64', structured({ ...attributes('x'), data_base64: '{"a": 1}' })],
    ['data_base64', structured({ ...attributes('x'), data_base64: 7 })],
    ['data_base64', structured({ ...attributes('x'), data_base64: 'AA==', data: 1 })],
    ['datacontenttype', structured({ ...attributes('x'), data_base64: 'AA==', datacontenttype: 'json' })],
  ])('refuses an event whose %s it could only misread (%#)', async (field, message) => {
    expect(await post(message)).toMatchObject({
      status: 400,
      errors: [{ message: expect.stringMatching(`^${field}: `) }],
    })
  })

  it('names what is wrong', async () => {
    const refusal = (status: number, message: RegExp) => ({
      status,
      errors: [{ message: expect.stringMatching(message) }],
    })
    expect(await post(structured({ ...attributes('x'), id: undefined }))).toMatchObject(refusal(400, /^id: /))
    expect(await post({ headers: { 'content-type': 'application/json' }, body: '{}' })).toMatchObject(
      refusal(400, /ce-specversion/),
    )
    expect(await post(binary('x', 'application/json', '{'))).toMatchObject(refusal(400, /not valid JSON/))
    expect(await post(binary('x', 'application/cloudevents-batch+json', '[]'))).toMatchObject(refusal(415, /one event/))
    expect(await post(binary('x', 'text/plain', 'x'.repeat(300_000)))).toMatchObject(refusal(413, /256 KiB/))
    expect(await post(structured(attributes('x')), 'nowhere')).toMatchObject(refusal(404, /nowhere/))
    expect(await post(structured(attributes('x')), 'default', 'wrong')).toMatchObject({ status: 401 })
  })
})
