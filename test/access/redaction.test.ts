import { expect, it, onTestFinished, vi } from 'vitest'
import { signWithSecret } from './identity-provider.js'
import { startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { FAR_OFF, holderOf, NO_SUCH_ID } from './people.js'

const MARKER = 'zq7marker'
const marked = (what: string) => `${MARKER}-${what}`

it('lets no secret, header value or message text into logs, traces, errors or the audit log', async () => {
  const [receiver, collector, closed] = [await startReceiver(), await startReceiver(), await startReceiver('reset')]
  const jwtSecret = marked('secret-that-signs-the-providers-jwts')
  const server = await startServerProcess({
    env: {
      PUNCTUAL_ADMIN_TOKEN: marked('token-of-the-admin'),
      PUNCTUAL_JWT_SECRET: jwtSecret,
      PUNCTUAL_LOG_LEVEL: 'debug',
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    },
  })
  onTestFinished(() => Promise.all([server, receiver, collector, closed].map((each) => each.close())))
  const admin = holderOf(server)
  const withPassword = (url: string) => url.replace('://', `://user:${marked('password')}@`)
  const headers = { authorization: marked('header') }
  const execution = { headers, retryPolicy: { maximumAttempts: 2, initialInterval: '1ms' } }
  const notify = {
    title: marked('title'),
    message: marked('message'),
    url: `https://app.example/?key=${marked('link')}`,
  }

  // What the server makes cannot hold the marker, so those secrets are looked for as they are.
  const member = await admin.newUser('mia')
  const agent = await member.newAgent()
  const jwt = await signWithSecret({ app: { clock: Date } }, { sub: 'jo' }, jwtSecret)
  const endpoint = {
    code: 'hook',
    url: `${receiver.url}/?key=${marked('query')}`,
    headers,
    groups: ['*'],
  }
  const secrets = [
    MARKER,
    member.token,
    agent.token,
    jwt,
    (await member.gql('{ me { webhookSecret } }')).me.webhookSecret,
  ]
  for (const rotateSecret of [false, true])
    secrets.push((await admin.must('saveEndpoint', { input: { ...endpoint, rotateSecret } })).secret)

  const gitRemotes = [{ name: 'origin', url: `${withPassword(closed.url.replace('http', 'https'))}/repository.git` }]
  await admin.must('saveProjectNode', { input: { path: '/projects/default', gitRemotes } })
  await admin.must('registerAction', { input: { code: 'remote' } })
  const outbound = (url: string) => ({
    url: `${url}/?key=${marked('query')}`,
    headers,
    body: { text: marked('body') },
  })
  const steps = [
    { id: 'tell', target: { notify } },
    { id: 'call', target: { outbound: outbound(closed.url) }, execution },
  ]
  await admin.must('publishWorkflow', { input: { code: 'flow', steps } })
  const targets = [
    { outbound: outbound(receiver.url) },
    { outbound: outbound(closed.url) },
    { outbound: { endpoint: 'hook', headers: { 'x-key': marked('header') } } },
    { notify },
    { notify: { ...notify, message: `${marked('message')} {{ input.absent }}` } },
    { workflow: { code: 'flow' } },
    { change: { action: 'remote', gitRemote: 'origin', gitRev: 'main' } },
  ]
  for (const [index, target] of targets.entries()) {
    const fields = { key: `key-${index}`, schedule: FAR_OFF, target, execution, tracingEnabled: true }
    const id = await admin.create({ ...fields, target: { notify: { title: 'first' } } })
    await admin.must('updateScheduledActivity', { id, input: { target } })
    await admin.must('applyScheduledActivities', { input: { activities: [{ ...fields, name: 'applied' }] } })
    await admin.must('runNow', { id })
  }
  const { confirmation } = await agent.must('runNow', {
    id: await agent.create({ target: { notify } }),
    input: marked('input'),
  })
  await member.must('answerConfirmation', { id: confirmation.id, approve: true })
  await holderOf(server, jwt).create({ target: { notify } })
  await vi.waitFor(
    async () =>
      expect((await admin.outcomes()).join(' ')).toBe(
        'SUCCEEDED FAILED SUCCEEDED SUCCEEDED FAILED FAILED FAILED SUCCEEDED',
      ),
    { timeout: 40_000, interval: 100 },
  )

  const url = 'https://hooks.example/in'
  const badTargets = [
    { outbound: { url, headers: { 'x-key': `${marked('header')}\n` } } },
    { outbound: { url, headers: { 'x-key': [marked('header')] } } },
    { outbound: { url, headers: marked('header') } },
    { outbound: { url: withPassword('ftp://files.example') } },
    { outbound: { url: withPassword('https://no host') } },
    { outbound: { url: withPassword(url) } },
    { outbound: { url: withPassword(url), endpoint: 'hook' } },
    { outbound: { url, body: `{{ ${marked('body')}` + '\0' } },
    { notify: { ...notify, message: `${marked('message')}\0` } },
    { notify: { ...notify, title: marked('title').repeat(1000) } },
    { notify: { ...notify, url: withPassword('ftp://files.example') } },
  ]
  const errors = await Promise.all([
    ...badTargets.map((target) => member.cannotCreate({ target })),
    member.refused('saveEndpoint', { input: endpoint }),
    member.refused('updateScheduledActivity', { id: NO_SUCH_ID, input: { target: { notify }, execution } }),
    admin.refused('saveEndpoint', { input: { code: 'bad', url: withPassword('ftp://files.example') } }),
    admin.refused('saveProjectNode', {
      input: { path: '/projects/bad', gitRemotes: [{ name: 'o', url: withPassword('ftp://files.example') }] },
    }),
    admin.refused('finishRun', { lease: marked('lease'), result: { cancelled: true } }),
    server.raw('{ me { user { username } } }', {}, marked('wrong-token')),
    server.connect(marked('wrong-token')).closed,
    // Left to itself, graphql quotes the whole of a variable that lacks a field.
    server.raw(
      'mutation ($input: CreateScheduledActivityInput!) { createScheduledActivity(input: $input) { __typename } }',
      {
        input: { target: { outbound: outbound(url) }, execution, unknown: 1 },
      },
    ),
  ])

  const failure = 'message error { type message } attempts { error { type message } } log { text }'
  const failures = await admin.gql(`{ runs { nodes { ${failure} children { nodes { ${failure} } } } } }`)
  const { auditLog } = await admin.gql('{ auditLog(first: 1000) { nodes { operation refused changes } } }')
  const metrics = await (
    await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${admin.token}` } })
  ).text()
  expect(await server.stop()).toBe(0)
  const places = {
    logs: server.output(),
    traces: collector.requests.map(({ body }) => body),
    errors,
    failures,
    auditLog,
    metrics,
  }

  // The marker did travel, and each place did get something written to it.
  expect(receiver.requests.map(({ body }) => body).join()).toContain(marked('body'))
  expect(places.traces.join()).toContain('step call')
  expect(places.logs.stderr).not.toBe('')
  expect(auditLog.nodes.length).toBeGreaterThan(targets.length * 4 + badTargets.length)
  const leaks = Object.entries(places).flatMap(([place, content]) => {
    const text = JSON.stringify(content)
    const found = secrets.map((secret) => text.indexOf(secret)).filter((at) => at >= 0)
    return found.map((at) => `${place}: ${text.slice(Math.max(0, at - 150), at + 60)}`)
  })
  expect(leaks).toEqual([])
}, 120_000)
