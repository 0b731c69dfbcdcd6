import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { terminal } from '../cli/punctual.js'
import { BIN } from '../support/process.js'
import { startTestServer, type TestServer } from '../support/server.js'
import { assistantOn, overHttp } from './assistant.js'

const APP = 'https://app.example'
const REMINDER = { schedule: { cron: '0 9 * * *' }, target: { notify: { title: 'Stretch' } } }

let server: TestServer
beforeAll(async () => void (server = await startTestServer({ settings: { corsOrigins: [APP] } })))
afterAll(() => server.close())

async function overStdio(to?: TestServer) {
  const { folder, env } = await terminal(to)
  const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value))
  return new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: folder, env: defined })
}

it.each(['legacy', { pin: '2026-07-28' }] as const)(
  'serves the same tools on both transports, in the mode %j',
  async (mode) => {
    const [http, stdio] = [await assistantOn(overHttp(server), mode), await assistantOn(await overStdio(server), mode)]
    const namesOf = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name)
    expect(await namesOf(stdio)).toEqual(await namesOf(http))
    const { id } = (await stdio.use('create_activity', REMINDER)).activity
    expect(await stdio.use('get_activity', { id })).toEqual(await http.use('get_activity', { id }))
    const wrong = { id, timeZone: 'Paris' }
    expect(await stdio.refusal('update_activity', wrong)).toBe(await http.refusal('update_activity', wrong))
    expect(await stdio.refusal('run_activity', { id, input: { order: 2 ** 60 } })).toMatch(/cannot be kept exactly/)
  },
)

it('says how to find a server when the command has none', async () => {
  const { refusal } = await assistantOn(await overStdio(), 'legacy')
  expect(await refusal('list_runs', {})).toMatch(/No server runs here.*PUNCTUAL_URL/)
})

it('needs a token and an allowed origin, and keeps no stream open', async () => {
  const send = (headers = {}, method = 'POST') =>
    fetch(`${server.url}/mcp`, {
      method,
      headers: {
        authorization: `Bearer ${server.token}`,
        accept: 'application/json, text/event-stream',
        ...(method === 'POST' && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: method === 'POST' ? '{"jsonrpc":"2.0","id":1,"method":"ping"}' : undefined,
    })
  const stranger = await send({ authorization: 'Bearer wrong' })
  expect([stranger.status, stranger.headers.get('www-authenticate')]).toEqual([401, 'Bearer'])
  const statuses = [APP, 'http://localhost:6274', 'https://other.example', 'null'].map(
    async (origin) => (await send({ origin })).status,
  )
  expect(await Promise.all(statuses)).toEqual([200, 200, 403, 403])
  expect([(await send({}, 'GET')).status, (await send({}, 'DELETE')).status]).toEqual([405, 405])
})

// The others call the suite's own sample tools, prompts and resources.
const SCENARIOS = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection']

it.each(SCENARIOS)("passes the conformance suite's %s", async (scenario) => {
  // The suite cannot be given a token, so this adds one.
  const proxy = createServer((incoming, response) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${server.token}` }
    const outgoing = request(`${server.url}/mcp`, { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    )
    incoming.on('error', () => outgoing.destroy()).pipe(outgoing.on('error', () => response.destroy()))
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close().closeAllConnections())
  const url = `http://127.0.0.1:${proxy.address().port}/mcp`
  const { stdout } = await execa('conformance', ['server', '--url', url, '--scenario', scenario], {
    preferLocal: true,
    localDir: process.cwd(),
    cwd: (await terminal()).folder,
  })
  expect(stdout).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/)
})
