import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { Readable } from 'node:stream'
import { Webhook } from 'standardwebhooks'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { ONCE, refusalOf, schedulingOn } from './scheduling.js'

const server = await startTestServer()
afterAll(() => server.close())
const admin = schedulingOn(server)
const ann = await admin.member('ann', ['ops'])
const DAY = 86_400_000
const KiB = 1024
const NOWHERE = 'https://example.invalid/hook'

async function receiving(...answers) {
  const receiver = await startReceiver()
  if (answers.length > 0) receiver.answer(...answers)
  onTestFinished(() => receiver.close())
  return receiver
}

/** As a receiver whose clock agrees with the server's. */
function verifies(secret, { body, headers }) {
  const now = vi.spyOn(Date, 'now').mockReturnValue(server.clock.now())
  try {
    new Webhook(secret).verify(body, headers)
    return true
  } catch {
    return false
  } finally {
    now.mockRestore()
  }
}

describe('a request', () => {
  it('is a signed POST of the standard body', async () => {
    const { url, requests } = await receiving({ body: { ok: true } })
    const activity = await admin.create({ outbound: { url: `${url}/hook?a=1` } }, { key: 'k', metadata: { é: 1 } })
    const run = await admin.fire(activity, { n: '{{ run.id }}' })
    const now = new Date(server.clock.now()).toISOString()
    expect(run).toMatchObject({ status: 'SUCCEEDED', output: { status: 200, body: { ok: true } } })
    expect(requests).toMatchObject([{ method: 'POST', path: '/hook?a=1', headers: { 'webhook-id': run.id } }])
    expect(requests[0].json).toEqual({
      type: 'activity.fired',
      timestamp: now,
      data: {
        ...{ activityId: activity.id, key: 'k', runId: run.id, originalRunId: run.id, scheduledAt: now, attempt: 1 },
        ...{ input: { n: '{{ run.id }}' }, metadata: { é: 1 }, runAs: 'admin', agentId: null, conversationId: null },
      },
    })
    expect(verifies((await admin.query('{ me { webhookSecret } }')).webhookSecret, requests[0])).toBe(true)
    expect(verifies((await ann.query('{ me { webhookSecret } }')).webhookSecret, requests[0])).toBe(false)
  })

  it('uses the connection of the one before it', async () => {
    const { url, requests } = await receiving()
    const sockets = new Set()
    const note = ({ socket }) => sockets.add(socket)
    subscribe('undici:client:sendHeaders', note)
    onTestFinished(() => unsubscribe('undici:client:sendHeaders', note))
    for (let count = 0; count < 3; count++) await admin.run({ outbound: { url } })
    expect(requests).toHaveLength(3)
    expect([...sockets].filter(({ remotePort }) => url.endsWith(`:${remotePort}`))).toHaveLength(1)
  })

  it('takes a method, headers and a rendered body', async () => {
    const { url, requests } = await receiving()
    const body = { id: '{{ run.id }}', n: '{{ input.n }}' }
    const run = await admin.run({ outbound: { url, method: 'put', headers: { 'X-Team': 'ops' }, body } }, {}, { n: 2 })
    await admin.run({ outbound: { url, method: 'GET' } })
    await admin.run({ outbound: { url, headers: { 'Content-Type': 'text/plain' }, body: 'a "b"' } })
    expect(requests).toMatchObject([
      { method: 'PUT', headers: { 'x-team': 'ops', 'content-type': 'application/json' }, json: { id: run.id, n: 2 } },
      { method: 'GET', body: '' },
      { headers: { 'content-type': 'text/plain' }, body: 'a "b"' },
    ])
  })

  it('is not sent when a path is missing or the body passes its cap', async () => {
    const { url, requests } = await receiving()
    const activity = await admin.create({ outbound: { url, body: ['{{ input.a }}', '{{ input.a }}'] } })
    const missing = await admin.fire(activity, {})
    expect([missing.status, missing.error.message]).toEqual(['FAILED', expect.stringContaining('"input.a"')])
    const huge = await admin.fire(activity, { a: 'x'.repeat(200 * KiB) })
    expect(huge).toMatchObject({ status: 'REJECTED', reason: 'INVALID_TARGET' })
    expect(requests).toEqual([])
  })

  it.each([
    [{}, 'url', /exactly one/],
    [{ url: NOWHERE, endpoint: 'e' }, 'endpoint', /exactly one/],
    [{ url: 'ftp://example.invalid' }, 'url', /http or https/],
    [{ url: 'https://example.invalid/a\nb' }, 'url', /http or https/],
    [{ url: 'https://me:hunter2@example.invalid' }, 'url', /^(?!.*hunter2).*Authorization header/],
    [{ url: 'https://example.invalid/{{ run.id }}' }, 'url', /not looked up in a URL/],
    [{ url: NOWHERE, method: 'CONNECT' }, 'method', /Use one of POST/],
    [{ url: NOWHERE, method: 'GET', body: {} }, 'body', /has no body/],
    [{ url: NOWHERE, body: { a: '{{ event.payload }}' } }, 'body.a', /onEvent/],
    [{ url: NOWHERE, headers: { 'Content-Length': '1' } }, 'headers.Content-Length', /only the server/],
    [{ url: NOWHERE, headers: { 'webhook-id': '1' } }, 'headers.webhook-id', /only the server/],
    [{ url: NOWHERE, headers: { a: 'b\r\nc: d' } }, 'headers.a', /line break/],
  ])('is refused when saved as %j', async (outbound, field, message) => {
    expect(refusalOf(await admin.attempt.create({ outbound }, { enabled: false }))).toMatchObject({
      field: `input.target.outbound.${field}`,
      message: expect.stringMatching(message),
    })
  })

  it('hides header values, and keeps them only for the same origin', async () => {
    const [here, there] = [await receiving(), await receiving()]
    const activity = await admin.create({ outbound: { url: here.url, headers: { 'x-key': 'hunter2' } } })
    const { target } = activity.definition
    expect(target).toEqual({ outbound: { url: here.url, headers: { 'x-key': null } } })
    expect((await admin.update(activity.id, { target })).revision).toBe(1)
    const at = (url) => ({ target: { outbound: { ...target.outbound, url } } })
    expect(refusalOf(await admin.attempt.update(activity.id, at(there.url))).field).toMatch(/headers\.x-key$/)
    await admin.fire(await admin.update(activity.id, at(`${here.url}/new`)))
    expect(here.requests).toMatchObject([{ path: '/new', headers: { 'x-key': 'hunter2' } }])
  })
})

describe('an answer', () => {
  it.each([408, 425, 429, 500, 503, 'reset'])('of %s is retried under the same id', async (answer) => {
    const { url, requests } = await receiving(answer, 204)
    const run = await admin.run({ outbound: { url } })
    expect(run.status).toBe('RETRYING')
    await server.advance(2000)
    expect(await admin.read(run.id)).toMatchObject({ status: 'SUCCEEDED', attempt: 2, output: { status: 204 } })
    expect(requests.map(({ headers, json }) => [headers['webhook-id'], json.data.attempt])).toEqual([
      [run.id, 1],
      [run.id, 2],
    ])
  })

  it.each([302, 307, 400, 404])('of %d fails at once, and names no secret', async (status) => {
    const { url, requests } = await receiving({ status, headers: { location: '/elsewhere' }, body: 'hunter2' })
    const run = await admin.run({ outbound: { url: `${url}/hunter2?key=hunter2`, headers: { a: 'hunter2' } } })
    expect(run).toMatchObject({ status: 'FAILED', attempt: 1, error: { type: `HTTP_${status}` } })
    expect(JSON.stringify([run, server.logs])).not.toContain('hunter2')
    expect(requests).toHaveLength(1)
  })

  it.each([() => '120', () => new Date(server.clock.now() + 120_000).toUTCString()])(
    'may ask for a wait with Retry-After',
    async (header) => {
      const { url } = await receiving({ status: 429, headers: { 'retry-after': header() } })
      const run = await admin.run({ outbound: { url } })
      expect(Date.parse(run.nextAttemptAt) - server.clock.now()).toBe(120_000)
      await admin.cancel(run.id)
    },
  )

  it.each([
    ['text/plain', '123', '123'],
    ['application/json', '123', 123],
    ['text/plain', '\uFEFF{"a":1}', { a: 1 }],
    ['application/json', '{"a":', '{"a":'],
    ['application/json', '"\\u0000"', '"\\u0000"'],
    ['application/octet-stream', 'a\0b', 'a\uFFFDb'],
  ])('of type %s with %j is kept as %j', async (type, body, kept) => {
    const { url } = await receiving({ headers: { 'content-type': type }, body })
    expect((await admin.run({ outbound: { url } })).output).toEqual({ status: 200, body: kept })
  })

  it.each(['x', '"', '\u0001', '😀'])('that repeats %j for ever is cut at the cap', async (unit) => {
    const { url } = await receiving((_request, response) => {
      const endless = new Readable({ read: () => endless.push(unit.repeat(10_000)) })
      endless.pipe(response)
      return 'hang'
    })
    const { status, output } = await admin.run({ outbound: { url } })
    expect([status, output.body.replaceAll(unit, '')]).toEqual(['SUCCEEDED', ''])
    expect(Buffer.byteLength(JSON.stringify(output))).toBeGreaterThan(255 * KiB)
    expect(Buffer.byteLength(JSON.stringify(output))).toBeLessThanOrEqual(256 * KiB)
  })

  it('that never comes times out after 30 s, and the connection is closed', async () => {
    const closed = vi.fn()
    const receiver = await receiving((_request, response) => (response.on('close', closed), 'hang'))
    const id = await admin.start(await admin.create({ outbound: { url: receiver.url } }, ONCE))
    await receiver.received(1)
    await server.advance(30_000)
    expect(await admin.read(id)).toMatchObject({ status: 'TIMED_OUT', reason: 'START_TO_CLOSE' })
    await expect.poll(() => closed).toHaveBeenCalled()
  })
})

describe('the address rule', () => {
  const byName = (url) => url.replace('127.0.0.1', 'localhost')
  const REFUSED = { status: 'FAILED', attempt: 1, error: { type: 'ADDRESS_REFUSED' } }

  it("refuses a member's loopback URL: a literal when saved, a name when connecting", async () => {
    const { url, requests } = await receiving()
    expect(refusalOf(await ann.attempt.create({ outbound: { url } })).message).toMatch(/loopback or private/)
    // The admin's run leaves an open connection to that very origin.
    expect((await admin.run({ outbound: { url: byName(url) } })).status).toBe('SUCCEEDED')
    expect(await ann.run({ outbound: { url: byName(url) } })).toMatchObject(REFUSED)
    expect(requests).toHaveLength(1)
  })

  it("keeps an admin's trust while a member leaves the target as it is", async () => {
    const url = byName((await receiving()).url)
    const activity = await admin.create({ outbound: { url } }, { runAs: 'ann', ownedBy: 'ops' })
    await ann.update(activity.id, { name: 'Renamed', target: activity.definition.target })
    expect((await ann.fire(activity)).status).toBe('SUCCEEDED')
    await ann.update(activity.id, { target: { outbound: { url, method: 'DELETE' } } })
    expect(await ann.fire(activity)).toMatchObject(REFUSED)
  })

  it("grants no trust when an admin saves a member's target back", async () => {
    const activity = await ann.create({ outbound: { url: byName((await receiving()).url) } })
    expect((await admin.update(activity.id, { target: activity.definition.target })).revision).toBe(1)
    expect(await admin.fire(activity)).toMatchObject(REFUSED)
  })
})

describe('an endpoint', () => {
  it('lends a member its URL, its headers and its secret', async () => {
    const { url, requests } = await receiving()
    const { secret } = await admin.endpoint({ code: 'crm', url, headers: { 'X-Key': 'theirs' }, groups: ['ops'] })
    const run = await ann.run({
      outbound: { endpoint: 'crm', event: 'sync', headers: { 'x-key': 'mine', 'x-b': '1' } },
    })
    expect(run.status).toBe('SUCCEEDED')
    expect(requests).toMatchObject([{ headers: { 'x-key': 'theirs', 'x-b': '1' }, json: { type: 'sync' } }])
    expect(verifies(secret, requests[0])).toBe(true)
  })

  it('signs with the old secret too, for one day', async () => {
    const { url, requests } = await receiving()
    const old = await admin.endpoint({ code: 'rotated', url })
    expect((await admin.endpoint({ code: 'rotated' })).secret).toBeNull()
    const fresh = await admin.endpoint({ code: 'rotated', rotateSecret: true })
    const activity = await admin.create({ outbound: { endpoint: 'rotated' } })
    const signersAfter = async (wait) => {
      await server.advance(wait)
      await admin.fire(activity)
      return [old, fresh].map(({ secret }) => verifies(secret, requests.at(-1)))
    }
    expect(await signersAfter(DAY - 1000)).toEqual([true, true])
    expect(await signersAfter(1000)).toEqual([false, true])
  })

  it.each([
    [{ enabled: false }, 'INVALID_TARGET', 'INVALID'],
    [{ events: ['other'] }, 'INVALID_TARGET', 'INVALID'],
    [{ groups: ['others'] }, 'FORBIDDEN', 'NOT_FOUND'],
  ])('changed to %j rejects firings and refuses saves', async (change, reason, code) => {
    const { url, requests } = await receiving()
    await admin.endpoint({ code: 'changing', url, enabled: true, events: ['sync'], groups: ['*'] })
    const target = { outbound: { endpoint: 'changing', event: 'sync' } }
    const activity = await ann.create(target)
    await admin.endpoint({ code: 'changing', ...change })
    expect(await ann.fire(activity)).toMatchObject({ status: 'REJECTED', reason })
    expect(refusalOf(await ann.attempt.create(target)).code).toBe(code)
    expect(requests).toEqual([])
  })

  it('holds what passes its rate in the queue', async () => {
    const { url, requests } = await receiving()
    await admin.endpoint({ code: 'slow', url, ratePerMinute: 2 })
    const activity = await admin.create({ outbound: { endpoint: 'slow' } }, { overlapPolicy: 'ALLOW' })
    const runs = []
    for (let count = 0; count < 5; count++) runs.push(await admin.fire(activity))
    expect(runs.map((run) => run.reason)).toEqual([null, null, 'RATE_LIMIT', 'RATE_LIMIT', 'RATE_LIMIT'])
    const sentAfter = async (wait) => (await server.advance(wait), requests.length)
    expect([await sentAfter(59_000), await sentAfter(2000), await sentAfter(61_000)]).toEqual([2, 4, 5])
    expect(requests.at(-1).headers['webhook-id']).toBe(runs[4].id)
  })
})

describe('notify', () => {
  it('stores one rendered notification for its user', async () => {
    const notify = { title: '{{ input.n }}', message: 'Due at {{ run.scheduledAt }}', url: NOWHERE }
    const bob = await admin.member('bob')
    const run = await bob.run({ notify }, {}, { n: 5 })
    const message = `Due at ${new Date(server.clock.now()).toISOString()}`
    expect((await bob.query('{ notifications { nodes { title message url run { id } } } }')).nodes).toEqual([
      { title: '5', message, url: NOWHERE, run: { id: run.id } },
    ])
  })

  it.each([
    [{ title: ' ' }, 'title'],
    [{ title: 'a', url: 'javascript:alert(1)' }, 'url'],
    [{ title: 'a', message: '{{ nope }}' }, 'message'],
  ])('refuses %j', async (notify, field) => {
    expect(refusalOf(await admin.attempt.create({ notify })).field).toBe(`input.target.notify.${field}`)
  })
})
