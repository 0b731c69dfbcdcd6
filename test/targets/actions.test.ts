import { once } from 'node:events'
import { readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { postgresUrl } from '../support/database.js'
import { startTestServer } from '../support/server.js'
import { runningDatabase } from '../support/warm-database.js'
import { startWith } from './own-process.js'
import { logOf, ONCE, refusalOf, schedulingOn } from './scheduling.js'

let behave
const connect = vi.fn()
const SCHEMA = {
  type: 'object',
  properties: { n: { type: 'integer' }, to: { type: 'string', format: 'email' } },
  required: ['n'],
  additionalProperties: false,
}
const server = await startTestServer({
  config: {
    initializers: { db: connect },
    actions: {
      act: (input, ctx) => behave(input, ctx),
      query: { handler: (_input, ctx) => ctx.services, initializerGroup: 'db' },
      typed: { handler: (input) => input, inputSchema: SCHEMA, groups: ['ops'] },
      attended: { handler: () => {}, requires: ['CONFIRMATION'] },
      old: { handler: () => {}, deprecated: true },
      'cron.create': () => {},
      script: { command: ['sh', 'script.sh', '$HOME; "a b"'], env: { GREETING: 'hello' } },
      relative: { command: ['./script.sh'], cwd: '/' },
      absent: { command: ['./no-such-program'] },
    },
  },
})
afterAll(() => server.close())
const admin = schedulingOn(server)
const folder = realpathSync(server.database.dataDir)
const call = (action, input?) => ({ actionCall: { action, input } })

function handling(handler, more = ONCE, input?) {
  behave = handler
  return admin.run(call('act', input), more)
}

describe('a handler', () => {
  it('gets its input and its context, and gives output, log and progress', async () => {
    const more = { metadata: { team: 'ops' }, execution: { headers: { 'x-tenant': '7' } } }
    const run = await handling(
      (input, { log, progress, signal, ...facts }) => {
        log('%d rows', 3, { a: 1 })
        progress({ done: 1 })
        return { input, facts, aborted: signal.aborted }
      },
      more,
      { id: '{{ run.id }}' },
    )
    expect(run).toMatchObject({ status: 'SUCCEEDED', input: { id: run.id }, progress: { done: 1 } })
    expect(logOf(run)).toEqual(['3 rows { a: 1 }'])
    expect(run.output).toEqual({
      input: { id: run.id },
      aborted: false,
      facts: {
        ...{
          runId: run.id,
          originalRunId: run.id,
          activityId: expect.any(String),
          stepId: null,
          attempt: 1,
          runAs: 'admin',
          agentId: null,
        },
        ...{ conversationId: null, metadata: { team: 'ops' }, headers: { 'x-tenant': '7' } },
        scheduledAt: new Date(server.clock.now()).toISOString(),
      },
    })
  })

  it('cannot change what later runs are given', async () => {
    behave = (input, ctx) => [input.list.pop(), ctx.metadata.pop()]
    const activity = await admin.create(call('act', { list: [1, 2] }), { metadata: [3, 4] })
    await admin.fire(activity)
    expect((await admin.fire(activity)).output).toEqual([2, 4])
  })

  it("takes runNow's input as it is, and else an event's payload", async () => {
    behave = (input) => input
    expect((await admin.run(call('act', { a: 1 }), {}, '{{ run.id }}')).output).toBe('{{ run.id }}')
    const schedule = { onEvent: { source: 'shop' } }
    const [plain, templated] = [
      await admin.create(call('act'), { schedule }),
      await admin.create(call('act', ['{{ event.payload.sku }}', '{{ event.type }}']), { schedule }),
    ]
    await admin.publish({
      projectCode: 'default',
      source: 'shop',
      sourceEventId: '1',
      type: 'sold',
      payload: { sku: 7 },
    })
    await server.idle()
    expect(await admin.runsOf(plain)).toMatchObject([{ output: { sku: 7 } }])
    expect(await admin.runsOf(templated)).toMatchObject([{ output: [7, 'sold'] }])
  })

  const hostile = new Proxy({}, { get: () => expect.unreachable() })
  it.each([
    ['an error', () => new RangeError('too far'), { type: 'RangeError', message: 'too far' }],
    ['a string', () => 'a\0b', { type: 'Error', message: 'a\uFFFDb' }],
    ['undefined', () => undefined, { type: 'Error', message: 'undefined' }],
    ['an object', () => ({ code: 7n }), { type: 'Error', message: '{ code: 7n }' }],
    ['a long error', () => new Error('x'.repeat(1e6)), { type: 'Error', message: 'x'.repeat(4096) }],
    ['a hostile proxy', () => hostile, { type: 'Error', message: 'The handler threw a value that cannot be read.' }],
  ])('may throw %s', async (_what, make, error) => {
    const run = await handling(() => {
      throw make()
    })
    expect(run).toMatchObject({ status: 'FAILED', error })
  })

  it.each([
    [{}, 'RETRYING'],
    [{ retryable: false }, 'FAILED'],
    [{ name: 'Fatal' }, 'FAILED'],
  ])('that rejects with %j leaves the run %s', async (fields, status) => {
    const execution = { retryPolicy: { nonRetryableErrorTypes: ['Fatal'], initialInterval: '30d' } }
    const run = await handling(() => Promise.reject(Object.assign(new Error('no'), fields)), { execution })
    expect(run.status).toBe(status)
    if (status === 'RETRYING') await admin.cancel(run.id)
  })

  const cycle = []
  cycle.push(cycle)
  it.each([
    ['a bigint', 1n, /not JSON/],
    ['a function', () => {}, /not JSON/],
    ['a cycle', cycle, /nested deeper/],
    ['too much', 'x'.repeat(300_000), /256 KiB/],
  ])('that returns %s fails, and is not run again', async (_what, output, message) => {
    expect(await handling(() => output, {})).toMatchObject({
      status: 'FAILED',
      error: { type: 'INVALID_OUTPUT', message: expect.stringMatching(message) },
    })
  })

  it('hears of a cancellation through its signal', async () => {
    behave = async (_input, { signal, log }) => (log('waiting'), await once(signal, 'abort'), signal.throwIfAborted())
    const id = await admin.start(await admin.create(call('act')))
    await admin.until(id, { log: [{ text: 'waiting' }] })
    await admin.cancel(id)
    await admin.until(id, { status: 'CANCELLED' })
  })

  it('that never settles times out', async () => {
    behave = vi.fn(() => new Promise(() => {}))
    const id = await admin.start(await admin.create(call('act'), ONCE))
    await expect.poll(() => behave, { timeout: 30_000 }).toHaveBeenCalled()
    await server.advance(5 * 60_000, { attempts: false })
    // It is waited for, for ten times its timeout.
    await server.advance(50 * 60_000, { attempts: false })
    await admin.until(id, { status: 'TIMED_OUT' })
  })

  it("shares its group's services, set up once, and again only after a failure", async () => {
    connect.mockRejectedValueOnce(new Error('no route')).mockResolvedValue({ pool: 1 })
    const activity = await admin.create(call('query'), ONCE)
    expect((await admin.fire(activity)).error.message).toBe('no route')
    expect([await admin.fire(activity), await admin.fire(activity)]).toMatchObject(
      Array(2).fill({ output: { pool: 1 } }),
    )
    expect(connect).toHaveBeenCalledTimes(2)
  })

  it('does not take the server down with what it leaves behind', async () => {
    const { real, user } = await startWith(`{ litter() {
      Promise.reject(new Error('stray rejection'))
      setTimeout(() => { throw new Error('stray exception') })
    } }`)
    const activity = await user.create(call('litter'))
    await user.until(await user.start(activity), { status: 'SUCCEEDED' })
    await expect
      .poll(() => JSON.stringify(real.output()), { timeout: 30_000 })
      .toMatch(/stray rejection.*stray exception/)
    await user.until(await user.start(activity), { status: 'SUCCEEDED' })
    expect(await real.stop()).toBe(0)
  })
})

describe('what may be scheduled', () => {
  it.each([
    ['nope', null, 'action', /There is no action "nope"/],
    ['attended', null, 'action', /requires CONFIRMATION/],
    ['old', null, 'action', /deprecated/],
    ['cron.create', null, 'action', /namespace/],
    ['typed', null, 'input', /input must be object/],
    ['typed', { n: 'one' }, 'input', /input\.n must be integer/],
    ['typed', { n: 1, to: 'nobody' }, 'input', /input\.to must match format "email"/],
    ['typed', { n: '{{ run.id }}', extra: 1 }, 'input', /additional properties \("extra"\)/],
    ['act', ['{{ input.a }}'], 'input.0', /made from itself/],
  ])('is not %s with %j', async (action, input, field, message) => {
    expect(refusalOf(await admin.attempt.create(call(action, input)))).toMatchObject({
      field: `input.target.actionCall.${field}`,
      message: expect.stringMatching(message),
    })
  })

  it('is checked against the schema again once it is rendered', async () => {
    expect(await admin.run(call('typed', { n: '{{ run.id }}' }))).toMatchObject({
      status: 'REJECTED',
      reason: 'INVALID_TARGET',
      message: expect.stringContaining('input.n must be integer'),
    })
  })

  it("depends on the action's groups, when saved and when fired", async () => {
    const ann = await admin.member('ann', ['ops'])
    expect(refusalOf(await ann.attempt.create(call('old'))).message).toBe('There is no action "old".')
    const activity = await ann.create(call('typed', { n: 1 }))
    expect((await ann.fire(activity)).status).toBe('SUCCEEDED')
    await admin.member('ann', [])
    expect(await ann.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'FORBIDDEN' })
  })

  it('ends when a remote action is deprecated', async () => {
    await admin.action({ code: 'remote' })
    const activity = await admin.create(call('remote'))
    await admin.action({ code: 'remote', deprecated: true })
    expect(await admin.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'INVALID_TARGET' })
  })
})

describe('a command', () => {
  const write = (script) => writeFileSync(join(folder, 'script.sh'), `#!/bin/sh\n${script}`, { mode: 0o755 })
  const running = (script, input?) => (write(script), admin.run(call('script', input)))

  /** A killed child whose parent has gone may stay a zombie where nothing reaps it. */
  function isAlive(pid) {
    try {
      process.kill(Number(pid), 0)
      return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    } catch {
      return false
    }
  }

  it('reads its input, logs by lines, and prints its output last', async () => {
    const run = await running(`printf '%s\\r\\n\\nhal' "$1"; printf 'f\\n'; pwd; cat`, { a: ['é'] })
    expect(logOf(run)).toEqual(['$HOME; "a b"', '', 'half', folder, '{"a":["é"]}'])
    expect(run).toMatchObject({ status: 'SUCCEEDED', output: { a: ['é'] } })
    expect((await running(`printf '[info] done\\n{\\n  "a": [\\n    1\\n  ]\\n}\\n'`)).output).toEqual({ a: [1] })
    expect(await running('printf "[info] done"', 'x'.repeat(200_000))).toMatchObject({
      output: null,
      log: [{ text: '[info] done' }],
    })
  })

  it("gets none of the server's secrets", async () => {
    for (const name of ['DATABASE_URL', 'PUNCTUAL_ADMIN_TOKEN', 'PUNCTUAL_JWT_SECRET', 'PGPASSWORD', 'PGSSLKEY']) {
      vi.stubEnv(name, 'hunter2')
    }
    vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'hunter2').stubEnv('DEPLOY_REGION', 'north')
    onTestFinished(() => void vi.unstubAllEnvs())
    const run = await running('env | grep -E "hunter2|^(GREETING|DEPLOY_REGION|PUNCTUAL_RUN_ID)=" | sort')
    expect(logOf(run)).toEqual(['DEPLOY_REGION=north', 'GREETING=hello', `PUNCTUAL_RUN_ID=${run.id}`])
  })

  it("is found from the config module's folder", async () => {
    write('pwd')
    expect(logOf(await admin.run(call('relative')))).toEqual(['/'])
    expect((await admin.run(call('absent'))).error.message).toMatch(/no-such-program" could not be started \(ENOENT\)/)
  })

  it.each([
    ['echo first >&2; echo no disk >&2; exit 3', 'EXIT_3', 'The command exited with code 3: no disk'],
    ['kill -KILL $$', 'SIGKILL', 'The command was ended by SIGKILL.'],
  ])('fails after one attempt with `%s`', async (script, type, message) => {
    expect(await running(script)).toMatchObject({ status: 'FAILED', attempt: 1, error: { type, message } })
  })

  it('leaves no child behind', async () => {
    const run = await running('sleep 600 & echo $!')
    expect(run.status).toBe('SUCCEEDED')
    await expect.poll(() => isAlive(logOf(run)[0])).toBe(false)
  })

  it.each(['', 'trap "" TERM;'])('is cancelled with its whole group, after `%s`', async (trap) => {
    write(`${trap} sleep 600 & echo $$ $!; wait`)
    const id = await admin.start(await admin.create(call('script')))
    const pids = logOf(await admin.until(id, { log: [{}] }))[0].split(' ')
    expect(pids.map(isAlive)).toEqual([true, true])
    await admin.cancel(id)
    await admin.until(id, { status: 'CANCELLED' })
    await expect.poll(() => pids.map(isAlive)).toEqual([false, false])
  })

  it('does not outlive a server that is killed', async () => {
    const { real, user } = await startWith(`{ nap: { command: ['sh', '-c', 'sleep 600 & echo $$ $!; wait'] } }`)
    const pids = logOf(await user.until(await user.start(await user.create(call('nap'))), { log: [{}] }))[0].split(' ')
    expect(pids.map(isAlive)).toEqual([true, true])
    await real.kill()
    await expect.poll(() => pids.map(isAlive), { timeout: 30_000 }).toEqual([false, false])
  })

  it('ends although a child that left its group holds its output open', async () => {
    const child = `require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' })`
    const run = await running(`"${process.execPath}" -e "const c = ${child}; c.unref(); console.log(String(c.pid))"`)
    process.kill(Number(logOf(run)[0]))
    expect(run.status).toBe('SUCCEEDED')
  })

  it.each(['yes', 'cat /dev/zero'])('may flood its output with `%s`, and the end is kept', async (flood) => {
    const run = await running(`${flood} | head -c 20000000; echo; echo the end`)
    expect(run.status).toBe('SUCCEEDED')
    expect(logOf(run).at(-1)).toMatch(/the end$/)
    expect(Buffer.byteLength(logOf(run).join(''))).toBeLessThanOrEqual(1024 * 1024)
  })
})

describe('declaring', () => {
  const codesOn = async (each) => (await each.gql('{ actions { code } }')).actions.map(({ code }) => code)
  async function starterOnOneDatabase() {
    const database = await runningDatabase()
    const started = []
    onTestFinished(async () => {
      for (const each of started) await each.close()
    })
    return async (...codes) => {
      const actions = Object.fromEntries(codes.map((code) => [code, { handler: () => code, inputSchema: {} }]))
      const each = await startTestServer({ database, config: { actions } })
      started.push(each)
      return each
    }
  }

  it('keeps registerAction from replacing an action of the config module', async () => {
    expect(refusalOf(await admin.attempt.action({ code: 'script' })).code).toBe('CONFLICT')
  })

  it('retires what has left the module, and leaves the rest untouched', async () => {
    const start = await starterOnOneDatabase()
    const first = await start('kept', 'dropped')
    await schedulingOn(first).action({ code: 'remote' })
    const activity = await schedulingOn(first).create(call('dropped'))
    await first.stop()
    const second = await start('kept')
    expect(await codesOn(second)).toEqual(['kept', 'remote'])
    expect(second.app.configCache.actions.get('kept')).toEqual(first.app.configCache.actions.get('kept'))
    expect(await schedulingOn(second).fire(activity)).toMatchObject({ status: 'QUEUED', reason: null })
  })

  it.runIf(postgresUrl)("keeps another live server's actions, which that server carries out", async () => {
    const start = await starterOnOneDatabase()
    const [here] = await Promise.all([start('here'), start('there')])
    expect(await codesOn(here)).toEqual(['here', 'there'])
    const user = schedulingOn(here)
    await user.until(await user.start(await user.create(call('there'))), { status: 'SUCCEEDED', output: 'there' })
  })
})
