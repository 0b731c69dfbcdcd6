import { once } from 'node:events'
import { execa } from 'execa'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { WebSocket } from 'ws'
import { createClient } from '../../src/client/index.js'
import { parseMarkingLongNumbers } from '../../src/model/json-text.js'
import { create, mutate, runNow } from '../server/operations.js'
import { BIN } from '../support/process.js'
import { startTestServer, type TestServer } from '../support/server.js'

const LONG = '1234567890123456789'

let server: TestServer
let id: string
beforeAll(async () => {
  server = await startTestServer({ config: { actions: { ratio: () => ({ ratio: 1 / 0 }) } } })
  id = await create(server)
})
afterAll(() => server.close())

async function http(path: string, body?: string, headers = {}) {
  const response = await fetch(`${server.url}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${server.token}`, 'content-type': 'application/json', ...headers },
    body,
  })
  return response.json()
}

const requestText = (query: string, variables: string) =>
  `{"query": ${JSON.stringify(query)}, "variables": ${variables}}`

async function overSocket(request: string) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws')
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${server.token}` } }))
  await once(socket, 'message')
  socket.send(`{"type": "subscribe", "id": "1", "payload": ${request}}`)
  const [message] = await once(socket, 'message')
  socket.terminate()
  return JSON.parse(message).payload
}

const update = (declared: string, metadata: string) => `mutation ${declared} {
  update: updateScheduledActivity(id: "${id}", input: { metadata: ${metadata} }) {
    scheduledActivity { definition } userErrors { code field message }
  }
}`
const inVariables = (number: string) => requestText(update('($m: JSON)', '$m'), `{"m": {"orders": [1, ${number}]}}`)

describe.each([
  ['a body', (number) => http('/graphql', inVariables(number))],
  ['a message', (number) => overSocket(inVariables(number))],
  ['a literal', (number) => server.raw(update('', `{ orders: [1, ${number}] }`))],
  ["a variable's default", (number) => server.raw(update(`($m: JSON = { orders: [1, ${number}] })`, '$m'))],
])('in %s', (_where, send) => {
  it.each([LONG, '-9007199254740993', '1e999'])('refuses %s with its path', async (number) => {
    expect((await send(number)).data.update.userErrors).toEqual([
      {
        code: 'INVALID',
        field: ['input', 'metadata', 'orders', '1'],
        message: `${number} cannot be kept exactly as a number. Write it as a string: "${number}".`,
      },
    ])
  })

  it.each(['6.022e23', '9007199254740991', '0.1234567890123456789', `"${LONG}"`, '1e20'])(
    'keeps %s, and takes it back as it was read',
    async (number) => {
      const stored = async (text) => (await send(text)).data.update.scheduledActivity.definition.metadata.orders[1]
      expect(await stored(number)).toBe(JSON.parse(number))
      expect(await stored(JSON.stringify(JSON.parse(number)))).toBe(JSON.parse(number))
    },
  )
})

it('refuses one in the variables of a GET', async () => {
  const query =
    'query ($p: JSON) { matchEvent(input: { projectCode: "default", source: "s", sourceEventId: "1", payload: $p }) { id } }'
  const { errors } = await http(`/graphql?${new URLSearchParams({ query, variables: `{"p": {"n": ${LONG}}}` })}`)
  expect(errors).toMatchObject([{ extensions: { code: 'BAD_USER_INPUT', field: ['input', 'payload', 'n'] } }])
})

it('refuses one in --input', async () => {
  const env = { PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: server.token }
  const { stderr } = await execa('node', [BIN, 'run', id, '--input', `{"order": ${LONG}}`], { env, reject: false })
  expect(stderr).toContain(`order: ${LONG} cannot be kept exactly as a number. Write it as a string`)
})

it('does not let the client send a null for Infinity', async () => {
  await expect(createClient(server).runNow(id, { input: { n: Infinity } })).rejects.toThrow(
    /^n: Infinity cannot be kept/,
  )
})

it.each([
  ['binary', (data) => data],
  ['structured', (data, head) => `{${head}, "data": ${data}}`],
  ['base64', (data, head) => `{${head}, "datacontenttype": "application/json", "data_base64": "${btoa(data)}"}`],
])("keeps a %s CloudEvent's digits", async (mode, bodyOf) => {
  const head = `"specversion": "1.0", "id": "${mode}", "source": "shop", "type": "paid"`
  const headers =
    mode === 'binary'
      ? { 'ce-specversion': '1.0', 'ce-id': mode, 'ce-source': 'shop', 'ce-type': 'paid' }
      : { 'content-type': 'application/cloudevents+json' }
  const event = await http('/projects/default/events', bodyOf(`[${LONG}, 1e999, 6.022e23]`, head), headers)
  const { triggerEvent } = await server.gql(`{ triggerEvent(id: "${event.id}") { payload } }`)
  expect(triggerEvent.payload).toEqual([LONG, '1e999', 6.022e23])
})

it("keeps the digits of a worker's progress and output", async () => {
  await mutate(server, 'registerAction(input: { code: "remote.work" })')
  const runId = await runNow(server, await create(server, { target: { actionCall: { action: 'remote.work' } } }))
  const [{ lease }] = (await mutate(server, 'claimRuns(actions: ["remote.work"])', 'claimed { lease }')).claimed
  await mutate(server, `heartbeatRun(lease: "${lease}", progress: { at: ${LONG} })`)
  await mutate(server, `finishRun(lease: "${lease}", result: { succeeded: { output: [${LONG}] } })`)
  expect((await server.gql(`{ run(id: "${runId}") { progress output } }`)).run).toEqual({
    progress: { at: LONG },
    output: [LONG],
  })
})

it("stores a handler's Infinity as text", async () => {
  const runId = await runNow(server, await create(server, { target: { actionCall: { action: 'ratio' } } }))
  expect((await server.gql(`{ run(id: "${runId}") { output } }`)).run.output).toEqual({ ratio: 'Infinity' })
})

it('marks nothing in JSON that a JavaScript program wrote, and no integer loses a digit', () => {
  const unchanged = fc.property(fc.json(), (text) => {
    expect(parseMarkingLongNumbers(text)).toEqual(JSON.parse(text))
  })
  const exact = fc.property(fc.bigInt(), (integer) => {
    expect(JSON.stringify(parseMarkingLongNumbers(`[${integer}]`)).replaceAll('"', '')).toBe(`[${integer}]`)
  })
  for (const property of [unchanged, exact]) fc.assert(property, { seed: 1, numRuns: 1000 })
})
