import { once } from 'node:events'
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest'
import { WebSocket } from 'ws'
import { ActivityEventResolver } from '../../src/api/subscriptions/resolvers.js'
import { postgresUrl } from '../support/database.js'
import { startTestServer, type TestServer } from '../support/server.js'
import { addMember, create, createMany, cursorNow, mutate, numbered, runNow } from './operations.js'

const RUNS = `subscription ($filter: RunEventFilter, $after: String) {
  runEvents(filter: $filter, after: $after) { cursor type runId activityId }
}`
const ACTIVITIES = `subscription ($filter: ScheduledActivityFilter, $after: String) {
  activityEvents(filter: $filter, after: $after) { cursor type activity { key } }
}`

let server: TestServer
const opened: { close(): Promise<unknown> }[] = []
const closing = async <T extends (typeof opened)[0]>(opening: Promise<T>) => (opened.unshift(await opening), opening)
const watch = (query: string, variables?: object, token?: string) => closing(server.subscribe(query, variables, token))

beforeAll(async () => void (server = await startTestServer()))
afterEach(async () => {
  vi.restoreAllMocks()
  for (const each of opened.splice(0)) await each.close()
})
afterAll(() => server.close())

const typesOf = (events) => events.map(({ type }) => type)
const keysOf = (events) => events.map(({ activity }) => activity.key)
const storyOf = (events) => events.map(({ type, activity }) => `${type} ${activity.key}`)
const isKey = (key: string) => (event) => event.activity.key === key

describe('order and resuming', () => {
  it("delivers a run's events in order, each with the run as it is now", async () => {
    const id = await create(server)
    const live = await watch('subscription { runEvents { type at scheduledAt attempt data run { activity { id } } } }')
    await runNow(server, id)
    const now = new Date(server.clock.now()).toISOString()
    const common = { at: now, scheduledAt: now, data: null, run: { activity: { id } } }
    expect(await live.take(3)).toEqual([
      { ...common, type: 'FIRED', attempt: 0 },
      { ...common, type: 'STARTED', attempt: 1 },
      { ...common, type: 'SUCCEEDED', attempt: 1 },
    ])
  })

  it('resumes behind any cursor, in the middle of one long commit too, and goes on live', async () => {
    const start = await cursorNow(server)
    await createMany(server, numbered('long-', 700))
    const all = await (await watch(ACTIVITIES, { after: start })).take(700)
    expect(new Set(keysOf(all)).size).toBe(700)

    const resumed = await Promise.all([0, 255, 256, 699].map((at) => watch(ACTIVITIES, { after: all[at].cursor })))
    await create(server, { key: 'later' })
    const rests = await Promise.all(resumed.map((each) => each.until(isKey('later'))))
    expect(rests.map((rest) => rest.slice(0, -1))).toEqual([all.slice(1), all.slice(256), all.slice(257), []])
  })

  it('gives live and late subscribers one order under concurrent writers', async () => {
    const start = await cursorNow(server)
    const live = await watch(ACTIVITIES)
    const write = async (writer: string) => {
      for (const key of numbered(`${writer}-`, 15)) await create(server, { key })
    }
    await Promise.all(numbered('writer', 8).map(write))
    const heard = await live.take(120)
    expect(await (await watch(ACTIVITIES, { after: start })).take(120)).toEqual(heard)
    for (const writer of numbered('writer', 8)) {
      expect(keysOf(heard).filter((key) => key.startsWith(writer))).toEqual(numbered(`${writer}-`, 15))
    }
  })

  it('resumes after a restart', async () => {
    const first = await closing(startTestServer())
    const live = await first.subscribe(ACTIVITIES)
    await createMany(first, ['a', 'b'])
    const [{ cursor }, second] = await live.take(2)
    await first.stop()
    expect((await live.closed).code).toBe(1001)
    const again = await closing(startTestServer({ database: first.database }))
    expect(await (await again.subscribe(ACTIVITIES, { after: cursor })).take()).toEqual([second])
  })

  it.runIf(postgresUrl)('gives two servers one order, and a cursor of one resumes on the other', async () => {
    const other = await closing(startTestServer({ database: server.database, clock: server.clock }))
    const after = await cursorNow(server)
    const [here, there] = [await watch(ACTIVITIES, { after }), await other.subscribe(ACTIVITIES, { after })]
    await Promise.all(numbered('pair', 60).map((key, index) => create(index % 2 ? server : other, { key })))
    const heard = await here.take(60)
    expect(await there.take(60)).toEqual(heard)
    expect(await (await other.subscribe(ACTIVITIES, { after: heard[9].cursor })).take(50)).toEqual(heard.slice(10))
  })

  it('refuses a wrong cursor, and one from a future that the database does not have', async () => {
    for (const after of ['42', '', server.app.cursors.ofPosition(10 ** 9)]) {
      const { errors } = await (await watch(RUNS, { after })).failure()
      expect(errors).toMatchObject([{ extensions: { code: 'BAD_USER_INPUT', field: ['after'] } }])
    }
  })

  it('pushes notifications to their user alone, and replays them', async () => {
    const NOTES = 'subscription ($after: String) { notificationReceived(after: $after) { cursor title } }'
    const { token } = await addMember(server, 'nina')
    const live = await watch(NOTES, {}, token)
    for (const [title, as] of [['One', token], ['For admin'], ['Two', token]]) {
      await runNow(server, await create(server, { target: { notify: { title } } }, as), as)
    }
    const [one, two] = await live.take(2)
    expect([one.title, two.title]).toEqual(['One', 'Two'])
    expect(await (await watch(NOTES, { after: one.cursor }, token)).take()).toEqual([two])
  })
})

describe('filters', () => {
  it('filters run events by activity, run, node and type', async () => {
    await mutate(server, 'saveProjectNode(input: { path: "/projects/web/environments/dev" })')
    await mutate(server, 'saveProjectNode(input: { path: "/projects/web2" })')
    const after = await cursorNow(server)
    const near = await create(server, { nodePath: '/projects/web2' })
    const under = await create(server, { nodePath: '/projects/web/environments/dev' })
    const runs = [await runNow(server, near), await runNow(server, under), await runNow(server, under)]
    const first = async (filter: object, count: number) =>
      (await (await watch(RUNS, { filter, after })).take(count)).map(
        ({ type, runId }) => `${type} ${runs.indexOf(runId)}`,
      )

    expect(await first({ scheduledActivityId: under }, 1)).toEqual(['FIRED 1'])
    expect(await first({ underNodePath: '/projects/web' }, 1)).toEqual(['FIRED 1'])
    expect(await first({ runId: runs[2] }, 2)).toEqual(['FIRED 2', 'STARTED 2'])
    expect(await first({ types: ['SUCCEEDED'] }, 3)).toEqual(['SUCCEEDED 0', 'SUCCEEDED 1', 'SUCCEEDED 2'])
    expect(await first({ types: [], runId: null, underNodePath: '' }, 1)).toEqual(['FIRED 0'])
    expect((await (await watch(RUNS, { filter: { runId: '7' } })).failure()).message).toMatch(/filter.runId: "7"/)
  })

  it("leaves out a workflow's steps unless they are asked for", async () => {
    await mutate(
      server,
      'publishWorkflow(input: { code: "flow", steps: [{ id: "a", target: { notify: { title: "A" } } }] })',
    )
    const after = await cursorNow(server)
    const runId = await runNow(server, await create(server, { target: { workflow: { code: 'flow' } } }))
    const runsHeard = async (filter: object) => {
      const events = await (
        await watch(RUNS, { filter, after })
      ).until((e) => e.runId === runId && e.type === 'SUCCEEDED')
      return new Set(events.map((event) => event.runId)).size
    }
    expect([await runsHeard({}), await runsHeard({ runId })]).toEqual([1, 1])
    expect([await runsHeard({ includeChildren: true }), await runsHeard({ runId, includeChildren: true })]).toEqual([
      2, 2,
    ])
  })

  it('tells a live list of the row that enters or leaves it, and of nothing while it is outside', async () => {
    const after = await cursorNow(server)
    const id = await create(server, { key: 'row', name: 'Other' })
    const rename = (name: string) => mutate(server, `updateScheduledActivity(id: "${id}", input: { name: "${name}" })`)
    const enable = (enabled: boolean) => mutate(server, `setEnabled(id: "${id}", enabled: ${enabled})`)
    await rename('Nightly')
    await rename('Weekly')
    await rename('Monthly')
    await rename('NIGHTLY')
    await enable(false)
    await rename('Nightly, paused')
    await enable(true)
    await mutate(server, `deleteScheduledActivity(id: "${id}")`)
    await create(server, { key: 'nightly-end' })

    const list = await watch(ACTIVITIES, { filter: { search: 'night', enabled: true }, after })
    expect(typesOf(await list.until(isKey('nightly-end')))).toEqual([
      ...['UPDATED', 'UPDATED', 'UPDATED'],
      ...['DISABLED', 'ENABLED', 'DELETED', 'CREATED'],
    ])
  })
})

describe('rights', () => {
  it('shows a member its own and its groups, and takes up a change of its groups', async () => {
    const { token } = await addMember(server, 'mia', ['ops'])
    const [activities, runs] = [await watch(ACTIVITIES, {}, token), await watch(RUNS, {}, token)]
    const asAdmin = await watch(ACTIVITIES)
    const hidden = await create(server, { key: 'hidden' })
    await create(server, { key: 'of-ops', ownedBy: 'ops' })
    expect(storyOf(await activities.take())).toEqual(['CREATED of-ops'])
    expect(keysOf(await asAdmin.take(2))).toEqual(['hidden', 'of-ops'])

    await mutate(server, 'saveUser(input: { username: "mia", groups: [] })')
    await create(server, { key: 'of-ops-later', ownedBy: 'ops' })
    const own = await create(server, { key: 'own' }, token)
    expect(storyOf(await activities.take())).toEqual(['CREATED own'])
    await runNow(server, hidden)
    await runNow(server, own)
    expect(await runs.take()).toMatchObject([{ activityId: own }])
  })

  it('replays nothing of an activity that the member has just lost', async () => {
    const { token } = await addMember(server, 'leo', ['dev'])
    const after = await cursorNow(server)
    const lost = await create(server, { ownedBy: 'dev' })
    await runNow(server, lost)
    await (await watch(RUNS, { after }, token)).take(3)
    await mutate(server, `updateScheduledActivity(id: "${lost}", input: { ownedBy: null })`)
    const replay = await watch(RUNS, { after }, token)
    const own = await create(server, {}, token)
    await runNow(server, own)
    expect(await replay.take()).toMatchObject([{ activityId: own }])
  })

  it('closes a socket when its token is revoked, its user is disabled, or it expires', async () => {
    const signedOut = { code: 4403, reason: 'UNAUTHENTICATED' }
    const expiresAt = new Date(server.clock.now() + 60_000).toISOString()
    const members = [
      await addMember(server, 'revoked'),
      await addMember(server, 'disabled'),
      await addMember(server, 'expiring', [], `expiresAt: "${expiresAt}"`),
    ]
    const [revoked, disabled, expiring] = await Promise.all(members.map(({ token }) => watch(RUNS, {}, token)))
    await mutate(server, `revokeToken(id: "${members[0].tokenId}")`)
    expect(await revoked.closed).toEqual(signedOut)
    await mutate(server, 'saveUser(input: { username: "disabled", disabled: true })')
    expect(await disabled.closed).toEqual(signedOut)
    await expect.poll(() => server.app.reader.subscribers).toBe(1)
    await server.advance(60_000)
    expect(await expiring.closed).toEqual(signedOut)
  })

  it('refuses a public token', async () => {
    const { token } = await addMember(server, 'kiosk', [], 'public: true')
    expect((await (await watch(RUNS, {}, token)).failure()).code).toBe('FORBIDDEN')
  })
})

describe('sharing and leaving', () => {
  it('executes an event once for subscribers who ask the same, whatever cursor they began at', async () => {
    const early = await cursorNow(server)
    await create(server, { key: 'between' })
    const starts = [early, await cursorNow(server), undefined]
    const subscribers = []
    for (const after of [...starts, ...starts]) subscribers.push(await watch(ACTIVITIES, { after }))
    await Promise.all([subscribers[0].take(), subscribers[3].take()])
    // Those of earlier tests have left, and the last cursor has been checked.
    await expect.poll(() => server.app.reader.subscribers).toBe(6)

    const execute = vi.spyOn(ActivityEventResolver.prototype, 'activity')
    await create(server, { key: 'shared' })
    for (const subscriber of subscribers) expect(keysOf(await subscriber.take())).toEqual(['shared'])
    expect(execute.mock.calls).toHaveLength(1)
  })

  it('forgets a subscriber that leaves while idle, and then reads nothing', async () => {
    const socket = server.connect()
    const [unsubscribing] = [await socket.subscribe(RUNS), await socket.subscribe(RUNS)]
    await expect.poll(() => server.app.reader.subscribers).toBe(2)
    await unsubscribing.close()
    await expect.poll(() => server.app.reader.subscribers).toBe(1)
    await socket.close()
    await expect.poll(() => server.app.reader.subscribers).toBe(0)

    const query = vi.spyOn(server.app.db, 'query')
    await runNow(server, await create(server))
    expect(query.mock.calls.filter(([statement]) => String(statement).includes('log_batch b'))).toEqual([])
  })
})

/** A subscriber to every definition that has stopped reading from its socket. */
async function stalledSubscriber(on: TestServer) {
  const socket = new WebSocket(`${on.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws')
  const send = (message: object) => socket.send(JSON.stringify(message))
  await once(socket, 'open')
  send({ type: 'connection_init', payload: { authorization: `Bearer ${on.token}` } })
  await once(socket, 'message')
  const wide = numbered('copy', 20).map((alias) => `${alias}: attributesJson`)
  send({
    type: 'subscribe',
    id: '1',
    payload: { query: `subscription { activityEvents { activity { key ${wide} } } }` },
  })
  send({ type: 'ping' })
  await once(socket, 'message')
  socket.pause()
  const heard = []
  socket.on('message', (message) => {
    const { type, payload } = JSON.parse(message)
    heard.push(type === 'next' ? payload.data.activityEvents.activity.key : payload[0].extensions.code)
  })
  return { heard, resume: () => socket.resume(), close: async () => socket.terminate() }
}

/** 60 MB for a stalled subscriber, which is more than the kernel buffers. */
async function flood(on: TestServer, prefix: string) {
  const keys = numbered(prefix, 60)
  for (const key of keys) await create(on, { key, metadata: { text: 'x'.repeat(50_000) } })
  return keys
}

describe('a slow subscriber', () => {
  it('is not read ahead for, slows nobody, and then gets everything', async () => {
    const stalled = await closing(stalledSubscriber(server))
    const quick = await watch(ACTIVITIES)
    const execute = vi.spyOn(ActivityEventResolver.prototype, 'activity')
    const keys = await flood(server, 'flood')
    expect(keysOf(await quick.take(60))).toEqual(keys)
    const executedForStalled = execute.mock.calls.length - 60
    expect(executedForStalled).toBeLessThan(40)

    stalled.resume()
    await expect.poll(() => stalled.heard, { timeout: 30_000 }).toEqual(keys)
  })
})

describe('retention', () => {
  it('says CURSOR_EXPIRED to an old cursor and to a subscriber that fell behind, never skipping', async () => {
    const brief = await closing(startTestServer({ settings: { keepEvents: 60_000 } }))
    const after = await cursorNow(brief)
    const stalled = await closing(stalledSubscriber(brief))
    const keys = await flood(brief, 'old')
    await brief.advance(3 * 3_600_000)
    await expect.poll(async () => (await brief.app.reader.head()).trimmedThrough, { timeout: 30_000 }).toBe(60)

    expect((await (await brief.subscribe(ACTIVITIES, { after })).failure()).code).toBe('CURSOR_EXPIRED')
    stalled.resume()
    await expect.poll(() => stalled.heard.at(-1), { timeout: 30_000 }).toBe('CURSOR_EXPIRED')
    expect(stalled.heard.slice(0, -1)).toEqual(keys.slice(0, stalled.heard.length - 1))

    const fresh = await brief.subscribe(ACTIVITIES, { after: await cursorNow(brief) })
    await create(brief, { key: 'new' })
    expect(keysOf(await fresh.take())).toEqual(['new'])
  })

  it('goes on past events whose run is gone', async () => {
    const after = await cursorNow(server)
    const id = await create(server)
    const [gone, kept] = [await runNow(server, id), await runNow(server, id)]
    await server.app.db.query('delete from run_history where id = $1', [gone])
    const withRun = await watch('subscription ($after: String) { runEvents(after: $after) { run { id } } }', { after })
    expect(await withRun.take(3)).toEqual(Array(3).fill({ run: { id: kept } }))
    expect(await (await watch(RUNS, { after })).take()).toMatchObject([{ runId: gone }])
  })
})
