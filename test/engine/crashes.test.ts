// Real processes, the real clock, and kill -9.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { migratedDatabase } from '../support/database.js'
import { spawnServe, startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { brief, iso, onPostgres, operationsOf } from '../support/scheduler.js'

const PATIENT = { timeout: 45_000, interval: 100 }
const quickRetries = { retryPolicy: { initialInterval: '10ms' } }

async function setUp(responder?) {
  const database = await migratedDatabase()
  const receiver = await startReceiver(responder)
  const servers = []
  onTestFinished(async () => {
    for (const server of servers) await server.close()
    await Promise.all([receiver.close(), database.drop()])
  })
  async function serve(env = {}) {
    const server = await startServerProcess({ database, env: { PUNCTUAL_LEASE: '2s', ...env } })
    servers.push(server)
    return { ...server, ...operationsOf(server) }
  }
  return { database, receiver, serve, webhook: (path = '') => ({ outbound: { url: receiver.url + path } }) }
}

const countOf = async (s, statuses) =>
  (
    await s.gql('query ($statuses: [RunStatus!]) { runs(filter: { statuses: $statuses }) { totalCount } }', {
      statuses,
    })
  ).runs.totalCount
const idsOf = (requests) => requests.map(({ headers }) => headers['webhook-id'])

describe('kill -9', { timeout: 180_000 }, () => {
  it('by a handler, of its own server, uses up the attempts and does not go on for ever', async () => {
    const { database, serve } = await setUp()
    const config = join(database.dataDir, 'fatal.config.mjs')
    await writeFile(config, "export default { actions: { fatal: () => process.kill(process.pid, 'SIGKILL') } }")
    const env = { PUNCTUAL_CONFIG: config, PUNCTUAL_LEASE: '1s' }
    const first = await serve(env)
    const fatal = {
      schedule: { runAt: iso(0) },
      target: { actionCall: { action: 'fatal' } },
      execution: { retryPolicy: { maximumAttempts: 2, initialInterval: '10ms' } },
    }
    // The server may die before it answers.
    await first.create(fatal).catch(() => {})
    await first.exited()
    // One more start that is not recorded, and then the two attempts.
    for (let crash = 0; crash < 3; crash++) {
      const again = { ...env, PORT: '0', DATABASE_URL: database.url, PUNCTUAL_DATA_DIR: database.dataDir }
      expect(await spawnServe(again).exited).toBeNull()
    }
    const last = await serve(env)
    await expect.poll(async () => brief(await last.runs()), PATIENT).toEqual(['FAILED/WORKER_LOST'])
  })

  it('in a burst loses no acknowledged activity, records no occurrence twice, and leaves no gap for a subscriber', async () => {
    let killed
    const { receiver, serve, webhook } = await setUp(() => {
      if (receiver.requests.length < 300 || killed === true) return 200
      killed ??= s.kill()
      return 'hang'
    })
    const s = await serve()
    const EVENTS = 'subscription ($after: String) { runEvents(after: $after) { cursor type runId } }'
    const { eventCursor } = await s.gql('{ eventCursor }')
    const before = await s.subscribe(EVENTS, { after: eventCursor })
    const burst = { schedule: { runAt: iso(Date.now() + 2500) }, target: webhook(), execution: quickRetries }
    const acknowledged = (await s.apply(Array.from({ length: 1000 }, (_, n) => ({ ...burst, key: `k${n}` })))).map(
      ({ id }) => id,
    )
    const keepCreating = async () => {
      for (;;) acknowledged.push((await s.create({ ...burst, schedule: { runAt: iso(Date.now() + 2500) } })).id)
    }
    await keepCreating().catch(() => {})
    await killed
    killed = true
    const inFlight = idsOf(receiver.requests.slice(299))
    await s.restart()

    const { totalCount } = (await s.gql('{ scheduledActivities { totalCount } }')).scheduledActivities
    await expect.poll(() => countOf(s, ['SUCCEEDED']), PATIENT).toBe(totalCount)
    const runs = await s.runs(undefined, 'id activity { id }')
    expect(runs).toHaveLength(totalCount)
    const fired = new Set(runs.map(({ activity }) => activity.id))
    expect(acknowledged.filter((id) => !fired.has(id))).toEqual([])
    const delivered = idsOf(receiver.requests)
    expect(new Set(delivered)).toEqual(new Set(runs.map(({ id }) => id)))
    for (const id of inFlight) expect(delivered.filter((each) => each === id).length).toBeGreaterThan(1)

    const after = await s.subscribe(EVENTS, { after: before.events.at(-1)?.cursor ?? eventCursor })
    const whole = await s.subscribe(EVENTS, { after: eventCursor })
    const successes = (events) => events.filter(({ type }) => type === 'SUCCEEDED').length
    await expect.poll(() => successes(whole.events), PATIENT).toBe(totalCount)
    await expect.poll(() => before.events.length + after.events.length, PATIENT).toBe(whole.events.length)
    expect([...before.events, ...after.events]).toEqual(whole.events)
  })

  it('never starts a last attempt again: it fails as WORKER_LOST', async () => {
    const { receiver, serve, webhook } = await setUp('hang')
    const s = await serve()
    const { id } = await s.create({
      schedule: { runAt: iso(0) },
      target: webhook(),
      execution: { retryPolicy: { maximumAttempts: 1 } },
    })
    await receiver.received(1)
    await s.restart()
    await expect.poll(async () => brief(await s.runs(id)), PATIENT).toEqual(['FAILED/WORKER_LOST'])
    expect(receiver.requests).toHaveLength(1)
  })

  it('at each step of a workflow repeats no step that had succeeded', async () => {
    const seen = new Set()
    const { receiver, serve, webhook } = await setUp(({ path }) => (seen.has(path) ? 200 : (seen.add(path), 'hang')))
    const s = await serve()
    const steps = ['a', 'b', 'c'].map((id) => ({ id, target: webhook(`/${id}`), execution: quickRetries }))
    await s.must('publishWorkflow', { input: { code: 'abc', steps } })
    const { id } = await s.create({ schedule: { runAt: iso(0) }, target: { workflow: { code: 'abc' } } })
    for (const count of [1, 3, 5]) {
      await receiver.received(count)
      await s.restart()
    }
    await expect.poll(async () => brief(await s.runs(id)), PATIENT).toEqual(['SUCCEEDED'])
    expect(receiver.requests.map(({ path }) => path).join('')).toBe('/a/a/b/b/c/c')
    expect(new Set(idsOf(receiver.requests)).size).toBe(3)
  })
})

it('on SIGTERM lets an attempt finish, hands back what has not started, and exits 0', async () => {
  let answer
  const { receiver, serve, webhook } = await setUp(() => (answer ? 200 : new Promise((resolve) => (answer = resolve))))
  const s = await serve({ PUNCTUAL_CONCURRENCY: '1', PUNCTUAL_LEASE: '10m' })
  await s.apply(['a', 'b'].map((key) => ({ key, schedule: { runAt: iso(0) }, target: webhook() })))
  await receiver.received(1)
  const stopped = s.stop()
  await expect.poll(async () => (await fetch(`${s.url}/readyz`)).status, PATIENT).toBe(503)
  answer(200)
  expect(await stopped).toBe(0)
  expect(receiver.requests).toHaveLength(1)
  await s.restart()
  await expect
    .poll(() => s.runs(undefined, 'status attempt'), PATIENT)
    .toEqual(Array(2).fill({ status: 'SUCCEEDED', attempt: 1 }))
})

it('sends nothing before its instant, though it prepares ahead, and an edit made meanwhile holds', async () => {
  const { receiver, serve, webhook } = await setUp()
  const s = await serve()
  const at = Date.now() + 4000
  const changes = await s.apply(
    Array.from({ length: 500 }, (_, n) => ({ key: `k${n}`, schedule: { runAt: iso(at) }, target: webhook() })),
  )
  await new Promise((resolve) => setTimeout(resolve, at - 40 - Date.now()))
  const edited = await s.setEnabled(changes[0].id, false)
  // The edit came either before the firing, or after it: never between.
  const expected = 499 + edited.runCount
  await expect.poll(() => countOf(s, ['SUCCEEDED']), PATIENT).toBe(expected)
  expect(await countOf(s, [])).toBe(expected)
  expect(Math.min(...receiver.requests.map((request) => request.at))).toBeGreaterThanOrEqual(at)
})

describe.runIf(onPostgres)('two servers', { timeout: 120_000 }, () => {
  it('fire each occurrence once, hold overlap across them, and one takes over when the other is killed', async () => {
    const { receiver, serve, webhook } = await setUp(({ path }) => (path === '/slow' ? 'hang' : 200))
    const first = await serve()
    const slow = await first.create({
      schedule: { every: '1s' },
      target: webhook('/slow'),
      execution: { ...quickRetries, startToCloseTimeout: '1h' },
    })
    await receiver.received(1)
    const second = await serve()
    const ticking = {
      schedule: { every: '1s' },
      target: webhook(),
      allowParallelExecution: true,
      maximumRunCount: 6,
      execution: quickRetries,
    }
    const changes = await second.apply(Array.from({ length: 50 }, (_, n) => ({ ...ticking, key: `k${n}` })))
    await receiver.received(150)
    const slowIds = () => idsOf(receiver.requests.filter(({ path }) => path === '/slow'))
    expect(slowIds()).toHaveLength(1)

    await first.kill()
    await expect.poll(() => countOf(second, ['SUCCEEDED']), PATIENT).toBe(300)
    await expect.poll(slowIds, PATIENT).toEqual([slowIds()[0], slowIds()[0]])
    for (const { id } of changes) {
      const times = (await second.runs(id, 'scheduledAt')).map(({ scheduledAt }) => Date.parse(scheduledAt))
      expect(times.map((at) => at - times[0])).toEqual([0, 1000, 2000, 3000, 4000, 5000])
    }
    const [running, ...others] = await second.runs(slow.id)
    expect(running.status).toBe('RUNNING')
    expect(new Set(brief(others))).toEqual(new Set(['SKIPPED/OVERLAP']))
  })

  it('cancel on one what the other runs, and each claims only the actions that it has', async () => {
    const { database, serve } = await setUp()
    const config = join(database.dataDir, 'waits.mjs')
    await writeFile(
      config,
      `export default { actions: { wait: (_, { signal }) => new Promise((done) => signal.addEventListener('abort', () => done())) } }`,
    )
    await serve({ PUNCTUAL_CONFIG: config })
    const bare = await serve()
    const { id } = await bare.create({ schedule: { runAt: iso(0) }, target: { actionCall: { action: 'wait' } } })
    await expect.poll(async () => brief(await bare.runs(id)), PATIENT).toEqual(['RUNNING'])
    expect((await bare.cancel((await bare.runs(id))[0].id)).status).toBe('CANCELLING')
    await expect.poll(async () => brief(await bare.runs(id)), PATIENT).toEqual(['CANCELLED'])
  })

  it('refuse the late result of a server that was frozen past its lease', async () => {
    let answer
    const { receiver, serve, webhook } = await setUp(() =>
      answer ? { body: 'second' } : new Promise((resolve) => (answer = resolve)),
    )
    const frozen = await serve()
    const { id } = await frozen.create({ schedule: { runAt: iso(0) }, target: webhook(), execution: quickRetries })
    await receiver.received(1)
    const other = await serve()
    frozen.signal('SIGSTOP')
    answer({ body: 'first' })
    await expect.poll(async () => brief(await other.runs(id)), PATIENT).toEqual(['SUCCEEDED'])
    frozen.signal('SIGCONT')
    await expect.poll(async () => (await fetch(`${frozen.url}/readyz`)).status, PATIENT).toBe(200)
    expect(await frozen.runs(id)).toMatchObject([{ attempt: 2, output: { body: 'second' } }])
  })
})
