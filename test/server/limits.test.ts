import { getIntrospectionQuery } from 'graphql'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { LIMITS } from '../../src/model/limits.js'
import { type ServerProcess, startServerProcess } from '../support/process.js'
import { CREATE, numbered, YEARLY_NOTE } from './operations.js'

// One process with a small heap serves all of this file, so a limit that let memory run away would end it.
let server: ServerProcess
beforeAll(async () => void (server = await startServerProcess({ env: { NODE_OPTIONS: '--max-old-space-size=256' } })))
afterAll(() => server.close())

const nested = (depth: number) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`)
const ofDepth = (depth: number) => `{ runs(first: 1) { nodes { ${'parent { '.repeat(depth - 3)} id ${'}'.repeat(depth)}`
const PAGES = 'query ($n: Int) { scheduledActivities(first: 1000) { nodes { runs(first: $n) { nodes { id } } } } }'
const padded = (bytes: number) => ['{ __typename }', { padding: 'x'.repeat(bytes) }] as const

describe.each(['HTTP', 'the socket'])('over %s', (transport) => {
  const send = (query: string, variables?: object) =>
    transport === 'HTTP' ? server.raw(query, variables) : server.connect().request(query, variables)

  async function expectRefusal(message: RegExp, query: string, variables?: object) {
    const { data, errors } = await send(query, variables)
    expect(data).toBeUndefined()
    expect(errors).toMatchObject([{ message: expect.stringMatching(message), extensions: { code: 'TOO_LARGE' } }])
  }
  const expectAnswer = async (query: string, variables?: object) =>
    expect((await send(query, variables)).errors).toBeUndefined()

  it('answers the standard introspection query', async () => {
    const everything = { specifiedByUrl: true, schemaDescription: true, inputValueDeprecation: true, oneOf: true }
    await expectAnswer(getIntrospectionQuery(everything))
  })

  it('refuses aliases that would multiply the schema, or that are long', async () => {
    const descriptions = numbered('a', 2000).map((a) => `${a}: description`)
    await expectRefusal(/cost/, `{ __schema { types { fields { ${descriptions} } } } }`)
    await expectRefusal(/limit of 256 characters/, `{ ${'a'.repeat(257)}: __typename }`)
  })

  it('takes 15 levels and refuses 16, through fragments too', async () => {
    await expectAnswer(ofDepth(15))
    await expectRefusal(/limit of 15 levels/, ofDepth(16))
    const chain = numbered('', 14).map((n) => `fragment F${n} on Run { parent { ...F${Number(n) + 1} } }`)
    await expectRefusal(
      /limit of 15 levels/,
      `{ runs { nodes { ...F0 } } } ${chain.join(' ')} fragment F14 on Run { id }`,
    )
  })

  it('counts page sizes, from variables and their defaults too', async () => {
    await expectAnswer(PAGES, { n: 200 })
    await expectRefusal(/cost of 302051, and the limit is 250000/, PAGES, { n: 300 })
    await expectRefusal(/cost/, PAGES.replace('Int', 'Int = 300'))
  })

  it('counts aliases', async () => {
    const pages = (count: number) =>
      `{ ${numbered('a', count).map((a) => `${a}: runs(first: 1000) { nodes { id } }`)} }`
    await expectAnswer(pages(200))
    await expectRefusal(/cost/, pages(250))
  })

  it('counts the occurrences of a preview', async () => {
    const previews = numbered('a', 300).map((a) => `${a}: previewSchedule(input: $input) { occurrences { at } }`)
    const query = `query ($input: PreviewScheduleInput!) { ${previews} }`
    await expectAnswer(query, { input: { schedule: { every: '1h' } } })
    await expectRefusal(/cost/, query, { input: { schedule: { every: '1h' }, count: 1000 } })
  })

  it('lets a negative page size pay for nothing', async () => {
    const query = PAGES.replace(/}$/, 'runs(first: -1000000) { nodes { id } } }')
    await expectRefusal(/cost/, query, { n: 1000 })
  })

  it('refuses fragments that double 60 times, without expanding them', async () => {
    const doubling = numbered('', 60).map((n) => `fragment F${n} on Query { ...F${+n + 1} ...F${+n + 1} }`)
    await expectRefusal(/limit of/, `{ ...F0 } ${doubling.join(' ')} fragment F60 on Query { __typename }`)
  })

  it('refuses documents whose validation would take long', async () => {
    await expectRefusal(/limit of 100 times/, `{ ${'__typename '.repeat(4000)} }`)
    await expectRefusal(/10 with arguments/, `{ ${'run(id: "x") { id } '.repeat(11)} }`)
    await expectRefusal(/limit of 5000 selections/, `{ me { ${numbered('a', 5000).map((a) => `${a}: __typename`)} } }`)
    await expectRefusal(
      /limit of 200 operations/,
      numbered('query Q', 201).join(' { __typename } ') + ' { __typename }',
    )
    await expectRefusal(/limit of 100000 tokens/, `{ ${'a '.repeat(200_000)} }`)
    await expectRefusal(/limit of 128 levels/, `{ a(b: ${'['.repeat(50_000)}) }`)
  })

  it('leaves a stored document that is a little too deep to its own limit', async () => {
    const { data } = await send(CREATE, { input: { ...YEARLY_NOTE, metadata: { list: nested(100) } } })
    expect(data.createScheduledActivity.userErrors).toMatchObject([{ message: expect.stringMatching(/64 levels/) }])
  })

  it('takes a request just under 8 MiB, whose strings may hold any brackets', async () => {
    await expectAnswer(...padded(LIMITS.requestBytes - 200))
    await expectAnswer('{ __typename }', { text: `\\"${'['.repeat(1000)}` })
  })
})

it('refuses more than 8 MiB and very deep JSON over HTTP', async () => {
  expect(await server.raw(...padded(LIMITS.requestBytes))).toMatchObject({
    status: 413,
    errors: [{ message: expect.stringMatching(/limit of 8 MiB/), extensions: { code: 'TOO_LARGE' } }],
  })
  expect(await server.raw('{ __typename }', { deep: nested(1000) })).toMatchObject({
    status: 400,
    errors: [{ message: expect.stringMatching(/limit of 128 levels/) }],
  })
})

it('closes a socket that sends more than 8 MiB or very deep JSON, and says why', async () => {
  await expect(server.connect().request(...padded(LIMITS.requestBytes))).rejects.toThrow(/1009: .*limit of 8 MiB/)
  await expect(server.connect().request('{ __typename }', { deep: nested(1000) })).rejects.toThrow(/4400: .*128 levels/)
})

it('takes 200 subscriptions on a socket, refuses the next, and takes it once one has ended', async () => {
  const socket = server.connect()
  const RUNS = 'subscription { runEvents { type } }'
  const first = await socket.subscribe(RUNS)
  for (let count = 1; count < 200; count++) await socket.subscribe(RUNS)
  const metrics = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } })
  expect(await metrics.text()).toMatch(/^punctual_subscribers 200$/m)
  expect((await (await socket.subscribe(RUNS)).failure()).message).toMatch(/TOO_LARGE: .*limit of 200 subscriptions/)
  await first.close()
  expect(await socket.request('{ __typename }')).toEqual({ data: { __typename: 'Query' } })
})
