import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { policyFor } from '../../src/engine/runs/policy.js'
import { backoffAfter } from '../../src/engine/runs/retries.js'
import { REQUEST } from '../../src/targets/outbound/kind.js'
import { IN_PROCESS, PROGRAM } from '../../src/targets/traits.js'
import { emptyFolder } from '../db/open.js'
import { startReceiver } from '../support/receiver.js'
import { brief, call, HOUR, iso, MINUTE, SECOND, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

async function start(s, target, more = {}) {
  const { id } = await s.create({ schedule: { cron: '0 0 1 1 *' }, target, ...more })
  const run = await s.runNow(id)
  await s.settle()
  return run.id
}

describe('the policy', () => {
  it('has the defaults and clamps of each kind of target', () => {
    expect(policyFor(undefined, IN_PROCESS)).toMatchObject({ maximumAttempts: 5, startToClose: 5 * MINUTE })
    expect(policyFor(undefined, REQUEST)).toMatchObject({ maximumAttempts: 5, startToClose: 30 * SECOND })
    expect(policyFor(undefined, PROGRAM)).toMatchObject({ maximumAttempts: 1, startToClose: HOUR })
    const bounded = { scheduleToCloseTimeout: MINUTE, scheduleToStartTimeout: HOUR }
    expect(policyFor(bounded, IN_PROCESS)).toMatchObject({
      maximumAttempts: Infinity,
      startToClose: MINUTE,
    })
    expect(policyFor(bounded, PROGRAM).maximumAttempts).toBe(1)
  })

  it('doubles from a second up to a hundred', () => {
    const policy = policyFor({ retryPolicy: { maximumAttempts: 0 } }, IN_PROCESS)
    const failure = { error: { type: 'Error', message: '' }, retryable: true }
    expect([1, 2, 3, 7, 8, 5000].map((attempt) => backoffAfter(policy, attempt, failure) / 1000)).toEqual([
      1, 2, 4, 64, 100, 100,
    ])
  })
})

describe('retries', () => {
  it.each(['1m', '1ms'])(
    'keep the run id through each backoff, with a local threshold of %s',
    async (localRetryThreshold) => {
      const s = await startScheduler()
      const events = await s.subscribe('subscription { runEvents { type attempt } }')
      const id = await start(s, call('fail', { until: 3 }), { execution: { localRetryThreshold } })
      await s.idle()
      expect(await s.run(id)).toMatchObject({ status: 'RETRYING', attempt: 1, nextAttemptAt: iso(START + SECOND) })
      await s.advance(SECOND)
      await s.advance(2 * SECOND - 1)
      expect(s.calls).toHaveLength(2)
      await s.advance(1)
      expect(s.calls.map(({ runId, attempt }) => [runId, attempt])).toEqual([1, 2, 3].map((attempt) => [id, attempt]))
      expect(await s.run(id, 'status error { type } attempts { number error { message } }')).toEqual({
        status: 'SUCCEEDED',
        error: null,
        attempts: [1, 2, 3].map((number) => ({ number, error: number < 3 ? { message: 'It broke.' } : null })),
      })
      expect((await events.take(7)).map(({ type, attempt }) => type + attempt).join(' ')).toBe(
        'FIRED0 STARTED1 RETRYING1 STARTED2 RETRYING2 STARTED3 SUCCEEDED3',
      )
    },
  )

  it('stop at the last attempt, and at an error type that is not retried', async () => {
    const s = await startScheduler()
    const spent = await start(s, call('fail'), { execution: { retryPolicy: { maximumAttempts: 2 } } })
    const fatal = await start(s, call('fail', { error: { name: 'Fatal' } }), {
      execution: { retryPolicy: { nonRetryableErrorTypes: ['Fatal'] } },
    })
    await s.advance(MINUTE)
    expect(await s.run(spent)).toMatchObject({ status: 'FAILED', attempt: 2 })
    expect(await s.run(fatal)).toMatchObject({ status: 'FAILED', attempt: 1, error: { type: 'Fatal' } })
  })

  it('survive a restart with their attempt and scheduledAt', async () => {
    const first = await startScheduler()
    const id = await start(first, call('fail', { until: 2 }))
    await first.stop()
    const second = await startScheduler({ database: first.database, clock: first.clock })
    await second.advance(SECOND)
    expect(await second.run(id)).toMatchObject({ status: 'SUCCEEDED', attempt: 2, scheduledAt: iso(START) })
  })
})

describe('timeouts', () => {
  it('bound all attempts and waits by scheduleToCloseTimeout', async () => {
    const s = await startScheduler()
    const id = await start(s, call('fail'), {
      execution: { scheduleToCloseTimeout: '10s', retryPolicy: { backoffCoefficient: 1 } },
    })
    for (let second = 0; second < 12; second++) await s.advance(SECOND)
    expect(await s.run(id)).toMatchObject({ status: 'TIMED_OUT', reason: 'SCHEDULE_TO_CLOSE', attempt: 10 })
  })

  it('never start a run that waited for a slot longer than scheduleToStartTimeout', async () => {
    const s = await startScheduler({ settings: { concurrency: 1 } })
    await start(s, call('hold'))
    const id = await start(s, call('ok'), { execution: { scheduleToStartTimeout: '5s' } })
    await s.settle(5 * SECOND)
    await s.release(0)
    expect(await s.run(id)).toMatchObject({ status: 'TIMED_OUT', reason: 'SCHEDULE_TO_START', attempt: 0 })
    expect(s.calls).toEqual([])
  })

  it('have the start on record before a run begins just short of scheduleToStartTimeout', async () => {
    const seen = []
    const look = async (_, { runId }) => {
      seen.push(...(await s.app.db.query('select attempt from active_run where id = $1', [runId])))
    }
    const s = await startScheduler({ settings: { concurrency: 1 }, config: { actions: { look } } })
    await start(s, call('hold'))
    const id = await start(s, call('look'), { execution: { scheduleToStartTimeout: '5s' } })
    await s.settle(5 * SECOND - 1)
    await s.release(0)
    await s.idle()
    expect(seen).toEqual([{ attempt: 1 }])
    expect((await s.run(id)).status).toBe('SUCCEEDED')
  })
})

describe('cancelling', () => {
  it.each([
    ['WAIT_CANCELLATION_COMPLETED', 'CANCELLING', true],
    ['TRY_CANCEL', 'CANCELLED', true],
    ['ABANDON', 'CANCELLED', false],
  ])('with %s', async (cancellationType, status, aborted) => {
    const s = await startScheduler()
    const id = await start(s, call('hold'), { execution: { cancellationType } })
    expect((await s.cancel(id)).status).toBe(status)
    await s.settle()
    expect(s.held[0].signal.aborted).toBe(aborted)
    expect((await s.run(id)).status).toBe(status)
    await s.release(0, 'ignored')
    expect(await s.run(id)).toMatchObject({ status: 'CANCELLED', output: null })
  })

  it('ends a run in its backoff for good, and refuses one that has ended', async () => {
    const s = await startScheduler()
    const id = await start(s, call('fail'))
    expect((await s.cancel(id)).status).toBe('CANCELLED')
    await s.advance(MINUTE)
    expect(s.calls).toHaveLength(1)
    expect((await s.tries.cancel({ id: await start(s, call('ok')) })).userErrors).toMatchObject([{ code: 'CONFLICT' }])
  })
})

describe('logs and progress', () => {
  it('are gathered into few events, which stop at the cap while the run keeps the end', async () => {
    const s = await startScheduler()
    const events = await s.subscribe(
      'subscription { runEvents(filter: { types: [LOG, PROGRESS, SUCCEEDED] }) { type data } }',
    )
    const id = await start(s, call('hold'))
    const { context } = s.held[0]
    for (const n of [1, 2, 3]) {
      context.log(`line ${n}`)
      context.progress(n)
    }
    expect(await events.take(2)).toEqual([
      { type: 'LOG', data: 'line 1\nline 2\nline 3' },
      { type: 'PROGRESS', data: 3 },
    ])
    for (let n = 0; n < 3000; n++) context.log(`${n} ${'x'.repeat(1000)}`)
    expect((await events.take(1))[0].data).toContain('1 MiB')
    context.log('the end')
    await s.release(0)
    expect(await events.take(1)).toMatchObject([{ type: 'SUCCEEDED' }])
    const { log } = await s.run(id, 'log { text }')
    expect(log.at(-1).text).toBe('the end')
    expect(log.length).toBeGreaterThan(1000)
    expect(log.reduce((bytes, { text }) => bytes + text.length, 0)).toBeLessThanOrEqual(1024 * 1024)
  })
})

describe('sharing the slots', () => {
  it('starts another activity while 5,000 runs wait on a receiver that never answers', async () => {
    const s = await startScheduler()
    const [silent, lively] = [await startReceiver('hang'), await startReceiver()]
    const schedule = { runAt: iso(START + SECOND) }
    for (let part = 0; part < 5; part++) {
      await s.apply(
        Array.from({ length: 1000 }, (_, n) => ({
          key: `${part}-${n}`,
          schedule,
          target: { outbound: { url: silent.url } },
        })),
      )
    }
    const { id } = await s.create({
      schedule: { runAt: iso(START + 2 * SECOND) },
      target: { outbound: { url: lively.url } },
    })
    await s.settle(SECOND)
    await s.settle(SECOND)
    await lively.received(1)
    expect((await s.runs(id))[0].startedAt).toBe(iso(START + 2 * SECOND))
    expect(silent.requests.length).toBeLessThanOrEqual(64)
    await Promise.all([silent.close(), lively.close()])
  })

  it('leaves slots for others however many runs one action has, and comes back for the rest', async () => {
    const s = await startScheduler({ settings: { concurrency: 20 } })
    await s.apply(
      Array.from({ length: 40 }, (_, n) => ({ key: `k${n}`, schedule: { runAt: iso(START) }, target: call('hold') })),
    )
    await s.settle()
    expect(brief([await s.run(await start(s, call('ok')))])).toEqual(['SUCCEEDED'])
    await expect
      .poll(
        async () =>
          (await s.app.db.query('select from active_run where server_id is null and finished_at is null')).length,
        { timeout: 20_000 },
      )
      .toBe(24)
    for (let n = 0; n < 40; n++) await s.release(n)
    expect(brief(await s.runs())).toEqual(Array(41).fill('SUCCEEDED'))
  })

  it('comes back for what it handed back, unprompted, after another action had the slot in between', async () => {
    // Neither the slow poll nor a renewed lease may be what finds them.
    vi.useFakeTimers({ toFake: ['setInterval'] })
    const between = []
    const other = () => new Promise((release) => between.push(release))
    const s = await startScheduler({
      settings: { concurrency: 1, lease: HOUR },
      config: { actions: { other } },
    }).finally(() => vi.useRealTimers())
    const patiently = { timeout: 10_000 }
    await s.apply(['a', 'b'].map((key) => ({ key, schedule: { runAt: iso(START) }, target: call('hold') })))
    await s.settle()
    await expect.poll(() => s.app.db.query('select from active_run where server_id is null'), patiently).toHaveLength(1)
    await start(s, call('other'))
    s.held[0].release(null)
    await expect.poll(async () => brief(await s.runs()), patiently).toContain('SUCCEEDED')
    await expect.poll(() => between, patiently).toHaveLength(1)
    between[0](null)
    await expect.poll(() => s.held, patiently).toHaveLength(2)
  })

  it.each([
    ['command', { commandConcurrency: 1 }],
    ['attempt', { concurrency: 1 }],
  ])("lets actions take turns at the last %s slot, whatever one's backlog", async (_, settings) => {
    const folder = await emptyFolder()
    const noting = (mark: string) => ({ command: ['sh', '-c', `printf ${mark} >> order`], cwd: folder })
    const s = await startScheduler({ settings, config: { actions: { a: noting('a'), b: noting('b') } } })
    const schedule = { runAt: iso(START + SECOND) }
    await s.apply(
      [...'a'.repeat(10), ...'b'.repeat(10)].map((mark, n) => ({ key: `k${n}`, schedule, target: call(mark) })),
    )
    await s.advance(SECOND)
    expect(await readFile(join(folder, 'order'), 'utf8')).toMatch(/^(?!aaaa|bbbb)[ab]{20}$/)
  })
})

describe('notify rules', () => {
  it('tell users, groups and endpoints in place of the creator', async () => {
    const braces = () => Promise.reject(Object.assign(new Error('No {{ input.x }}'), { retryable: false }))
    const s = await startScheduler({ config: { actions: { braces } } })
    const receiver = await startReceiver()
    await s.must('saveEndpoint', { input: { code: 'pager', url: receiver.url } })
    await s.must('saveUser', { input: { username: 'oncall', groups: ['ops'] } })
    const { secret } = await s.must('createToken', { input: { username: 'oncall' } })
    const notify = [{ on: ['FAILED'], groups: ['ops'], usernames: ['oncall'], endpoint: 'pager' }]
    const id = await start(s, call('braces'), {
      name: 'Sync',
      notify,
    })
    await s.idle()
    expect(await s.notifications(secret)).toEqual([{ title: '"Sync" failed', message: 'No {{ input.x }}' }])
    expect(await s.notifications()).toEqual([])
    expect(receiver.requests.map(({ json }) => json)).toMatchObject([
      { type: 'run.failed', data: { runId: id, message: 'No {{ input.x }}' } },
    ])
    await receiver.close()
  })
})
