import { once } from 'node:events'
import { execa } from 'execa'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { WebSocket } from 'ws'
import { createClient } from '../../src/client/index.js'
import { BIN, type ServerProcess, startServerProcess } from '../support/process.js'
import { addMember, create, createMany, cursorNow, mutate, numbered } from './operations.js'

const TEXT = 'x'.repeat(250_000)
/** As long, but twenty times as large in memory. */
const CRUMBS = Array(80_000).fill({})
const REFUSAL = {
  data: null,
  errors: [{ message: expect.stringMatching(/limit of 32 MiB/), extensions: { code: 'TOO_LARGE' } }],
}
const remote = (input: unknown) => ({
  overlapPolicy: 'ALLOW',
  target: { actionCall: { action: 'remote.work', input } },
})
const aliases = (count: number, field: string) => numbered('a', count).map((alias) => `${alias}: ${field}`)

// One process with a small heap serves all of this file, so memory that ran away would end it.
let server: ServerProcess
let ids: string[]
let member: string
beforeAll(async () => {
  server = await startServerProcess({ env: { NODE_OPTIONS: '--max-old-space-size=400' } })
  member = (await addMember(server, 'mia')).token
  await mutate(server, 'registerAction(input: { code: "remote.work", groups: ["*"] })')
  ids = []
  for (const batch of numbered('big', 6))
    ids.push(...(await createMany(server, numbered(`${batch}-`, 25), remote(TEXT))))
  for (const id of ids) await mutate(server, `runNow(id: "${id}")`)
}, 120_000)
afterAll(() => server.close())

it('hands large runs to a worker a few at a time, and loses none', async () => {
  const FINISH = `mutation ($lease: String!, $text: String!, $output: JSON) {
    heartbeatRun(lease: $lease, log: [$text], progress: $output) { userErrors { message } }
    finishRun(lease: $lease, result: { succeeded: { output: $output } }) { userErrors { message } }
  }`
  for (let left = ids.length; left > 0;) {
    const { claimed } = await mutate(
      server,
      'claimRuns(actions: ["remote.work"], limit: 1000)',
      'claimed { lease run { input } }',
    )
    expect(claimed.length).toBeGreaterThan(0)
    expect(claimed.length).toBeLessThan(20)
    for (const { lease, run } of claimed) {
      expect(run.input).toBe(TEXT)
      await server.gql(FINISH, { lease, text: TEXT, output: TEXT })
    }
    left -= claimed.length
  }
}, 120_000)

it.each([
  ['2,000 aliases of a definition', () => `{ scheduledActivity(id: "${ids[0]}") { ${aliases(2000, 'definition')} } }`],
  [
    '2,000 aliases of attributesJson',
    () => `{ scheduledActivity(id: "${ids[0]}") { ${aliases(2000, 'attributesJson')} } }`,
  ],
  ['2,000 reads of one activity', () => `{ ${aliases(2000, `scheduledActivity(id: "${ids[0]}") { definition }`)} }`],
  ...['output', 'input', 'progress', 'log { text }', 'activity { definition }'].map((field) => [
    `a page of large values of ${field}`,
    () => `{ runs(first: 1000) { nodes { ${field} } } }`,
  ]),
  ['nested pages', () => '{ scheduledActivities(first: 1000) { nodes { runs(first: 5) { nodes { output } } } } }'],
])('refuses %s, and names the limit', async (_what, query) => {
  expect(await server.raw(query())).toMatchObject(REFUSAL)
  expect(await server.connect().request(query())).toEqual(REFUSAL)
})

it('refuses many such requests at once, of documents that swell in memory', async () => {
  const { triggerEvent } = (
    await server.gql(
      `mutation ($payload: JSON) {
        publishEvent(input: { projectCode: "default", source: "s", sourceEventId: "1", payload: $payload }) { triggerEvent { id } }
      }`,
      { payload: CRUMBS },
    )
  ).publishEvent
  const query = `{ ${aliases(1000, `triggerEvent(id: "${triggerEvent.id}") { payload }`)} }`
  for (const answer of await Promise.all(numbered('', 6).map(() => server.raw(query))))
    expect(answer).toMatchObject(REFUSAL)
}, 60_000)

it('warns that a mutation whose answer is too large has taken effect, and starts no later one', async () => {
  const rename = (name) => `updateScheduledActivity(id: "${ids[0]}", input: { name: "${name}" })`
  const { errors } = await server.raw(`mutation {
    first: ${rename('First')} { scheduledActivity { ${aliases(200, 'definition')} } }
    second: ${rename('Second')} { userErrors { message } }
  }`)
  expect(errors[0].message).toMatch(/limit of 32 MiB.*may have taken effect/)
  expect((await server.gql(`{ scheduledActivity(id: "${ids[0]}") { name } }`)).scheduledActivity.name).toBe('First')
})

it('answers in full what needs none of the documents', async () => {
  const { scheduledActivities, runs, upcomingOccurrences } = await server.gql(`{
    scheduledActivities(first: 1000) { nodes { cronSchedule } }
    runs(first: 1000) { nodes { runAs activity { scheduleDescription } } }
    upcomingOccurrences(first: 150, until: "2999-01-01T00:00:00Z") { activity { id } }
  }`)
  expect(scheduledActivities.nodes).toEqual(ids.map(() => ({ cronSchedule: '0 0 1 1 *' })))
  expect(runs.nodes).toHaveLength(ids.length)
  expect(upcomingOccurrences.map(({ activity }) => activity.id).sort()).toEqual(ids.toSorted())
})

it('exports every definition whole, from pages that are cut short', async () => {
  const env = { PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: server.token }
  const { stdout } = await execa('node', [BIN, 'export'], { env })
  expect(stdout.split(TEXT)).toHaveLength(ids.length + 1)
}, 60_000)

it('lets the client read every large output', async () => {
  const client = createClient(server)
  const outputs = []
  for (let after, more = true; more;) {
    const { nodes, pageInfo } = await client.runs({ first: 100, after })
    outputs.push(...nodes.map(({ output }) => output.length))
    ;[after, more] = [pageInfo.endCursor, pageInfo.hasNextPage]
  }
  expect(outputs).toEqual(ids.map(() => TEXT.length))
}, 60_000)

/** A socket that sends these operations, and then reads nothing until it is resumed. */
async function stalled(token: string, queries: string[]) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws')
  onTestFinished(() => socket.terminate())
  await once(socket, 'open')
  socket.send(JSON.stringify({ type: 'connection_init', payload: { authorization: `Bearer ${token}` } }))
  await once(socket, 'message')
  socket.pause()
  queries.forEach((query, id) => socket.send(JSON.stringify({ type: 'subscribe', id: String(id), payload: { query } })))
  return socket
}

it('reads nothing ahead for 200 replaying subscriptions on a socket that has stopped reading', async () => {
  const after = await cursorNow(server)
  const id = await create(server, remote(TEXT), member)
  const runIds = []
  while (runIds.length < 40) runIds.push((await mutate(server, `runNow(id: "${id}")`, 'run { id }')).run.id)
  const replay = (alias) =>
    `subscription { runEvents(after: "${after}", filter: { types: [FIRED] }) { run { id ${alias}: input } } }`
  const socket = await stalled(member, numbered('a', 200).map(replay))

  const other = await server.subscribe(replay('input'))
  expect((await other.take(40)).map(({ run }) => run)).toEqual(runIds.map((id) => ({ id, input: TEXT })))

  const heard = []
  socket.on('message', (message) => heard.push(JSON.parse(message).payload.data.runEvents.run.id)).resume()
  await expect.poll(() => heard.slice(0, 120), { timeout: 30_000 }).toEqual([...runIds, ...runIds, ...runIds])
}, 120_000)

it('replays large progress in order, a little at a time', async () => {
  const { claimed } = await mutate(server, 'claimRuns(actions: ["remote.work"], limit: 10)', 'claimed { lease }')
  const after = await cursorNow(server)
  for (const [index, { lease }] of claimed.entries()) {
    await mutate(server, `heartbeatRun(lease: "${lease}", progress: [${index}, "${TEXT}"])`)
  }
  const replay = `subscription { runEvents(after: "${after}", filter: { types: [PROGRESS] }) { data } }`
  await stalled(member, Array(200).fill(replay))
  const events = await (await server.subscribe(replay)).take(10)
  expect(events.map(({ data }) => data[0])).toEqual([...claimed.keys()])
}, 60_000)

it('closes a socket that leaves the answers of its mutations unread', async () => {
  const wide = `mutation { updateScheduledActivity(id: "${ids[1]}", input: {}) { scheduledActivity { ${aliases(100, 'definition')} } } }`
  const last = `mutation { updateScheduledActivity(id: "${ids[1]}", input: { name: "Last" }) { userErrors { message } } }`
  const socket = await stalled(server.token, [...Array(8).fill(wide), last])
  const name = async () => (await server.gql(`{ scheduledActivity(id: "${ids[1]}") { name } }`)).scheduledActivity.name
  await expect.poll(name, { timeout: 30_000 }).toBe('Last')
  // A heavy operation waits for those before it.
  await server.gql('{ runs(first: 50) { nodes { input } } }')
  socket.resume()
  const [code, reason] = await once(socket, 'close')
  expect([code, String(reason)]).toEqual([1008, 'More than the limit of 64 MiB is unread.'])
}, 60_000)
