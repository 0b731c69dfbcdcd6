import { serverAudits } from 'graphql-http'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { startTestServer, type TestServer } from '../support/server.js'
import { CREATE, create, mutate, YEARLY_NOTE } from './operations.js'

let server: TestServer
beforeAll(async () => void (server = await startTestServer()))
afterAll(() => server.close())

it('passes the MUST and SHOULD items of the graphql-http audit', async () => {
  const fetchFn = (url, init = {}) =>
    fetch(url, { ...init, headers: { ...init.headers, authorization: `Bearer ${server.token}` } })
  const audits = serverAudits({ url: `${server.url}/graphql`, fetchFn }).filter(({ name }) => !name.startsWith('MAY'))
  const results = await Promise.all(audits.map(({ fn }) => fn()))
  expect(results.length).toBeGreaterThan(30)
  expect(results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`)).toEqual([])
})

it('gives one answer to every token that is not valid', async () => {
  const answers = await Promise.all(
    [null, 'wrong', 'a.b.c', `${server.token}x`].map((token) => server.raw('{', {}, token)),
  )
  for (const { status, errors, data } of answers) {
    expect({ status, errors, data }).toEqual({ status: 401, errors: answers[0].errors })
  }
  expect(answers[0].errors).toEqual([{ message: expect.any(String), extensions: { code: 'UNAUTHENTICATED' } }])
  expect(await server.connect('wrong').closed).toEqual({ code: 4403, reason: 'UNAUTHENTICATED' })
  expect(await server.connect(null).closed).toEqual({ code: 4403, reason: 'UNAUTHENTICATED' })
})

it('sends a subscription over HTTP to the socket', async () => {
  await expect(server.gql('subscription { runEvents { type } }')).rejects.toThrow(/needs a WebSocket/)
})

it('does not quote a body that is not JSON', async () => {
  const response = await fetch(`${server.url}/graphql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' },
    body: '{"query": hunter2}',
  })
  expect(response.status).toBe(400)
  expect(await response.text()).not.toContain('hunter2')
})

it('ends a long poll when its client leaves, so that it claims nothing', async () => {
  await mutate(server, 'registerAction(input: { code: "remote.work" })')
  const id = await create(server, { target: { actionCall: { action: 'remote.work' } } })
  const claim = (wait: string) =>
    `mutation { claimRuns(actions: ["remote.work"], wait: "${wait}") { claimed { lease } } }`
  const socket = server.connect()
  await socket.subscribe(claim('20s'))
  await socket.close()
  await socket.closed
  const left = fetch(`${server.url}/graphql`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ query: claim('20s') }),
    signal: AbortSignal.timeout(300),
  })
  await expect(left).rejects.toThrow()
  await server.gql('{ eventCursor }')
  await mutate(server, `runNow(id: "${id}")`)
  expect((await server.gql(claim('5s'))).claimRuns.claimed).toHaveLength(1)
})

describe.each(['HTTP', 'one socket'])('over %s', (transport) => {
  let socket
  const send = (query: string, variables?: object) =>
    transport === 'HTTP' ? server.raw(query, variables) : (socket ??= server.connect()).request(query, variables)

  /** A document is new at first and then known. The answers must not differ. */
  async function sendOften(query: string, variables?: object) {
    const answers = []
    for (let count = 0; count < 5; count++) {
      const { data, errors } = await send(`${query} # ${transport} ${JSON.stringify(variables)}`, variables)
      answers.push({ data, errors })
    }
    for (const answer of answers) expect(answer).toEqual(answers[0])
    return answers[0]
  }

  it('enforces @oneOf on variables, also once the document is known', async () => {
    for (let count = 0; count < 5; count++) await send(CREATE, { input: YEARLY_NOTE })
    const { errors } = await send(CREATE, { input: { ...YEARLY_NOTE, schedule: { cron: '* * * * *', every: '1m' } } })
    expect(errors).toMatchObject([
      {
        message: 'Variable "$input.schedule": Exactly one key must be specified for OneOf type "ScheduleSpec".',
        extensions: { code: 'BAD_USER_INPUT', field: ['input', 'schedule'] },
      },
    ])
  })

  it('reads variables alike every time', async () => {
    const query = `query ($every: Duration! = "2h", $after: DateTime, $count: Int, $zone: String, $brief: Boolean! = true) {
      previewSchedule(input: { schedule: { every: $every }, after: $after, count: $count, timeZone: $zone }) {
        occurrences { at local @skip(if: $brief) }
      }
    }`
    expect((await sendOften(query)).data.previewSchedule.occurrences).toHaveLength(5)
    const variables = { every: '1d', after: '2031-01-01T00:00:00Z', count: 1, zone: null, brief: false }
    expect((await sendOften(query, variables)).data.previewSchedule.occurrences).toMatchObject([
      { at: '2031-01-02T00:00:00.000Z', local: expect.any(String) },
    ])
  })

  it('tells an absent variable from a null one, every time', async () => {
    const id = await create(server, { name: 'Kept' })
    const query = `mutation ($id: ID!, $name: String) {
      update: updateScheduledActivity(id: $id, input: { name: $name }) { scheduledActivity { name } }
    }`
    expect((await sendOften(query, { id })).data.update.scheduledActivity.name).toBe('Kept')
    expect((await sendOften(query, { id, name: null })).data.update.scheduledActivity.name).toBeNull()
  })

  it('fills variables into a JSON literal, every time', async () => {
    const id = await create(server)
    const query = `mutation ($id: ID!, $customer: String, $order: Int, $absent: Int) {
      update: updateScheduledActivity(id: $id, input: { metadata: { customer: $customer, orders: [$order], other: $absent } }) {
        scheduledActivity { definition }
      }
    }`
    for (let order = 0; order < 5; order++) {
      const { data } = await send(query, { id, customer: `c${order}`, order })
      expect(data.update.scheduledActivity.definition.metadata).toEqual({ customer: `c${order}`, orders: [order] })
    }
  })

  it('refuses a null for a condition that has a default, every time', async () => {
    const { errors } = await sendOften('query ($if: Boolean = true) { runs { totalCount @include(if: $if) } }', {
      if: null,
    })
    expect(errors).toMatchObject([{ extensions: { code: 'BAD_USER_INPUT' } }])
  })

  it('names a variable that is missing, and each place at fault in a list', async () => {
    expect((await send(CREATE)).errors).toMatchObject([
      { message: 'Variable "$input": A value is required.', extensions: { code: 'BAD_USER_INPUT', field: ['input'] } },
    ])
    const { errors } = await send('query ($f: RunFilter) { runs(filter: $f) { totalCount } }', {
      f: { statuses: ['QUEUED', ...Array(30).fill(7)] },
    })
    expect(errors[0].extensions.field).toEqual(['f', 'statuses', '1'])
    expect(errors.map(({ extensions }) => extensions.code)).toEqual(Array(21).fill('BAD_USER_INPUT'))
  })

  it("names the argument of a read's refusal", async () => {
    expect((await sendOften('{ run(id: "7") { id } }')).errors).toMatchObject([
      {
        message: expect.stringMatching(/^id: "7" is not an id/),
        path: ['run'],
        extensions: { code: 'BAD_USER_INPUT' },
      },
    ])
    expect((await send('query ($id: ID = "7") { run(id: $id) { id } }', { id: null })).errors).toMatchObject([
      { extensions: { code: 'BAD_USER_INPUT' } },
    ])
  })

  const outbound = (more: object) => ({ outbound: { headers: { key: 'hunter2' }, ...more } })
  const inline = (input: string) => `mutation { createScheduledActivity(input: ${input}) { userErrors { message } } }`
  it.each([
    ['a missing field', CREATE, { input: { target: outbound({}) } }],
    ['an unknown field', CREATE, { input: { ...YEARLY_NOTE, target: outbound({ colour: 'hunter2' }) } }],
    ['two targets', CREATE, { input: { ...YEARLY_NOTE, target: { ...outbound({}), ...YEARLY_NOTE.target } } }],
    ['an object for a string', CREATE, { input: { ...YEARLY_NOTE, target: outbound({ url: { a: 'hunter2' } }) } }],
    ['a string for an object', CREATE, { input: { ...YEARLY_NOTE, target: 'hunter2' } }],
    ['a string for a number', CREATE, { input: { ...YEARLY_NOTE, maximumRunCount: 'hunter2' } }],
    ['an object for an enum', CREATE, { input: { ...YEARLY_NOTE, overlapPolicy: { a: 'hunter2' } } }],
    ['a literal of the wrong type', inline('{ target: "a; hunter2", name: ["hunter2"], jitter: { a: "hunter2" } }')],
    ['a syntax error at a string', inline('{ name "hunter2" }')],
    ['a syntax error at a block string', inline('{ """hunter2""" }')],
  ])('does not repeat the value of %s', async (_what, query, variables?) => {
    const { errors } = await send(query, variables)
    expect(errors[0].extensions.code).toMatch(/^(BAD_USER_INPUT|GRAPHQL_(PARSE|VALIDATION)_FAILED)$/)
    expect(JSON.stringify(errors)).not.toMatch(/hunter2|stacktrace/)
  })

  it("keeps a database's message and a stack out of the answer, and its values out of the log", async () => {
    const failure = await server.app.db.query(`select 'hunter2'::uuid`).catch((error) => error)
    const head = vi.spyOn(server.app.reader, 'head').mockRejectedValue(failure)
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
    const { errors } = await sendOften('{ eventCursor }').finally(() => [head, stderr].map((spy) => spy.mockRestore()))
    expect(errors).toEqual([
      {
        message: "The server failed to answer. The server's log has the cause.",
        extensions: { code: 'INTERNAL_SERVER_ERROR' },
        locations: [{ line: 1, column: 3 }],
        path: ['eventCursor'],
      },
    ])
    expect(server.logs.join()).toContain('invalid input syntax for type uuid')
    expect(server.logs.join()).not.toContain('hunter2')
  })

  it('asks which of two operations to run', async () => {
    expect((await send('query A { __typename } query B { __typename }')).errors[0].message).toMatch(/operationName/)
  })
})
