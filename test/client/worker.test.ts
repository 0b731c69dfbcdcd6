import { once } from 'node:events'
import { expect, it, onTestFinished } from 'vitest'
import { createClient } from '../../src/client/index.js'
import { startServerProcess } from '../support/process.js'
import { call, operationsOf, startScheduler } from '../support/scheduler.js'

const PATIENT = { timeout: 30_000 }

async function working(server, handler, options = {}, execution = {}) {
  const s = operationsOf(server)
  await s.must('registerAction', { input: { code: 'far' } })
  const { secret } = await s.must('createToken', { input: { workerActions: ['far'] } })
  const { id } = await s.create({
    schedule: { cron: '0 0 1 1 *' },
    target: call('far'),
    allowParallelExecution: true,
    execution,
  })
  const stop = new AbortController()
  const errors = []
  const done = createClient({ url: server.url, token: secret }).work({
    actions: { far: handler },
    signal: stop.signal,
    onError: ({ message }) => errors.push(message),
    heartbeatInterval: 50,
    grace: 0,
    ...options,
  })
  const end = () => (stop.abort(), done)
  onTestFinished(end)
  async function fire(input?) {
    const run = await s.runNow(id, { input })
    const read = () => s.run(run.id, 'status attempt output progress error { type message } log { text }')
    return { id: run.id, read, becomes: (fitting) => expect.poll(read, PATIENT).toMatchObject(fitting) }
  }
  return { fire, errors, end }
}

async function realProcess(env = {}) {
  const server = await startServerProcess({ env })
  onTestFinished(() => server.close())
  return server
}

it('reports the log, the progress and the result, whatever a handler makes of them', async () => {
  const handlers = {
    fine: (ctx) => (ctx.log('one'), ctx.log('two'), ctx.progress({ done: 1 }), { attempt: ctx.attempt }),
    final: () => Promise.reject(Object.assign(new RangeError('No ink'), { retryable: false })),
    text: () => Promise.reject('plain'),
    large: () => 'x'.repeat(300_000),
    huge: () => 'x'.repeat(9_000_000),
    bigint: () => 1n,
    noisy: (ctx) => {
      ctx.progress('x'.repeat(300_000))
      for (let n = 0; n < 20_000; n++) ctx.log(String(n).padStart(1000))
    },
  }
  const { fire, errors } = await working(await startScheduler(), (name, ctx) => handlers[name](ctx))
  await (
    await fire('fine')
  ).becomes({
    status: 'SUCCEEDED',
    output: { attempt: 1 },
    progress: { done: 1 },
    log: [{ text: 'one' }, { text: 'two' }],
  })
  await (await fire('final')).becomes({ status: 'FAILED', error: { type: 'RangeError', message: 'No ink' } })
  await (await fire('text')).becomes({ status: 'RETRYING', error: { type: 'Error', message: 'plain' } })
  for (const name of ['large', 'huge', 'bigint'])
    await (await fire(name)).becomes({ status: 'FAILED', error: { type: 'INVALID_OUTPUT' } })
  const noisy = await fire('noisy')
  await noisy.becomes({ status: 'SUCCEEDED', progress: null })
  expect((await noisy.read()).log.at(-1).text.trim()).toBe('19999')
  expect(errors).toEqual([expect.stringContaining('its progress was dropped')])
})

it('keeps to its concurrency, and lets attempts finish when it stops', async () => {
  const releases = []
  const { fire, end } = await working(await startScheduler(), () => new Promise((resolve) => releases.push(resolve)), {
    concurrency: 2,
    grace: 60_000,
  })
  const runs = [await fire(), await fire(), await fire(), await fire()]
  const statuses = async () => (await Promise.all(runs.map(({ read }) => read()))).map(({ status }) => status).sort()
  await expect.poll(() => releases.length, PATIENT).toBe(2)
  releases[0]()
  await expect.poll(() => releases.length, PATIENT).toBe(3)
  const ended = end()
  releases.forEach((release) => release())
  await ended
  expect(await statuses()).toEqual(['QUEUED', 'SUCCEEDED', 'SUCCEEDED', 'SUCCEEDED'])
})

it('gives up an attempt that outlasts the grace, though its handler ignores the signal', async () => {
  const signals = []
  const { fire, end } = await working(
    await startScheduler(),
    (_, { signal }) => new Promise(() => signals.push(signal)),
  )
  const run = await fire()
  await expect.poll(() => signals.length, PATIENT).toBe(1)
  await end()
  expect(signals[0].aborted).toBe(true)
  expect(await run.read()).toMatchObject({ status: 'RETRYING', error: { type: 'WORKER_LOST' } })
})

it('aborts a handler whose run is cancelled or has timed out', async () => {
  const s = await startScheduler()
  const reasons = []
  const handler = async (_, { signal }) => {
    await once(signal, 'abort')
    reasons.push(signal.reason.message)
    throw signal.reason
  }
  const { fire } = await working(s, handler, {}, { startToCloseTimeout: '10s', retryPolicy: { maximumAttempts: 1 } })
  const cancelled = await fire()
  await cancelled.becomes({ status: 'RUNNING' })
  await s.cancel(cancelled.id)
  await cancelled.becomes({ status: 'CANCELLED' })
  await (await fire()).becomes({ status: 'RUNNING' })
  await s.advance(10_000)
  await expect.poll(() => reasons, PATIENT).toEqual(['The run was cancelled.', 'The run was cancelled.'])
})

it('renews the lease of a silent handler', async () => {
  const s = await startScheduler()
  const { fire } = await working(s, () => new Promise(() => {}))
  const run = await fire()
  await run.becomes({ status: 'RUNNING' })
  const leaseLeft = async () =>
    (await s.app.db.query('select extract(epoch from lease_expires_at)::float8 * 1000 as at from active_run'))[0].at -
    s.clock.now()
  for (let round = 0; round < 3; round++) {
    await s.advance(20_000)
    await expect.poll(leaseLeft, PATIENT).toBe(30_000)
  }
  expect(await run.read()).toMatchObject({ status: 'RUNNING', attempt: 1 })
})

it('delivers a result that it got while the server was dead', async () => {
  const server = await realProcess({ PUNCTUAL_LEASE: '2m' })
  const releases = []
  const { fire } = await working(server, (input) => input ?? new Promise((resolve) => releases.push(resolve)))
  const run = await fire()
  await expect.poll(() => releases.length, PATIENT).toBe(1)
  await server.kill()
  releases[0]('kept')
  await server.restart()
  await run.becomes({ status: 'SUCCEEDED', attempt: 1, output: 'kept' })
  await (await fire('next')).becomes({ output: 'next' })
})

it('aborts a handler by itself when the lease lapses with the server frozen', async () => {
  const server = await realProcess({ PUNCTUAL_LEASE: '3s' })
  const signals = []
  const { fire } = await working(server, (_, { signal }) => (signals.push(signal), once(signal, 'abort')))
  await fire()
  await expect.poll(() => signals.length, PATIENT).toBe(1)
  server.signal('SIGSTOP')
  await expect.poll(() => signals[0].reason?.message, PATIENT).toContain('Its lease lapsed')
  server.signal('SIGCONT')
})

it('rejects when the server refuses the worker', async () => {
  const client = createClient(await startScheduler())
  await expect(client.work({ actions: { unknown() {} } })).rejects.toMatchObject({ code: 'NOT_FOUND' })
  await expect(client.work({ actions: {}, concurrency: 0 })).rejects.toThrow('whole number')
})
