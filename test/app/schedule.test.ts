import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { z } from 'zod'
import { createClient } from '../../src/client/index.js'
import { defineAction } from '../../src/index.js'
import { createTestPunctual } from '../../src/testing/index.js'
import { recording } from './recording.js'

const { note, calls, texts, hold, release } = recording()
const attempts = []
const flaky = defineAction({
  code: 'flaky',
  handler(_input, { attempt }) {
    attempts.push(punctual.now().getTime())
    if (attempt < 4) throw new Error('Not yet.')
  },
})
const parsing = defineAction({
  code: 'parsing',
  input: z.object({ on: z.coerce.date(), code: z.string().regex(/^a+$/i), tries: z.number().default(3) }),
  handler: ({ on, tries }) => ({ year: on.getUTCFullYear(), tries }),
})
const open = defineAction({ code: 'open', groups: ['*'], handler: (_input, { runAs }) => runAs })
const optional = defineAction({ code: 'optional', input: z.object({}).optional(), handler: (input) => typeof input })
const again = defineAction({
  code: 'again',
  input: z.number(),
  async handler(left) {
    if (left > 0) await punctual.schedule(again, left - 1, { key: 'again', in: '1h' })
  },
})

let punctual
let client
beforeAll(async () => {
  const actions = [note, flaky, parsing, optional, again, open]
  punctual = await createTestPunctual({ actions, now: '2030-01-07T09:00:00Z', port: 0 })
  client = createClient({ url: punctual.url, token: punctual.token })
})
afterAll(() => punctual.stop())

const HOUR = 3_600_000
const after = (ms) => new Date(punctual.now().getTime() + ms)
const runsOf = async (code) => (await punctual.runs()).filter(({ action }) => action === code)

describe.each([
  ['in an application', () => punctual],
  ['in the client', () => client],
])('schedule %s', (_name, face) => {
  const schedule = (text, options) => face().schedule(note, { text }, options)
  const fired = async (by) => {
    await punctual.advance(by)
    return calls.splice(0).map(({ text }) => text)
  }

  it('runs a one-off at its time, with its text as it is, and then deletes it', async () => {
    const due = after(72 * HOUR).toISOString()
    const { id } = await schedule('Hi {{ first_name }}', { in: '3d' })
    expect(await fired('71h59m')).toEqual([])
    await punctual.advance('1m')
    expect(calls.splice(0)).toEqual([{ text: 'Hi {{ first_name }}', at: due }])
    expect((await client.activities({ filter: {} })).nodes.map((each) => each.id)).not.toContain(id)
  })

  it('takes dates, and runs what is due in order', async () => {
    await schedule('third', { at: after(3 * HOUR).toISOString() })
    await schedule('first', { at: after(HOUR) })
    await schedule('tick', { every: '2h', startAt: after(2 * HOUR), endAt: after(5 * HOUR) })
    expect(await fired('1d')).toEqual(['first', 'tick', 'third', 'tick'])
  })

  it('replaces what has the same key, and cancels it in one call', async () => {
    const first = await schedule('early', { key: 'k', in: '1h' })
    expect(await schedule('late', { key: 'k', in: '2h' })).toEqual(first)
    expect(await fired('3h')).toEqual(['late'])
    await schedule('daily', { key: 'k', cron: '0 9 * * *', timeZone: 'Europe/Paris' })
    expect(await fired('2d')).toEqual(['daily', 'daily'])
    expect([await face().cancel('k'), await face().cancel('k')]).toEqual([true, false])
    expect(await fired('2d')).toEqual([])
  })

  it('has a call wait its turn behind the run of its key', async () => {
    hold()
    await schedule('running', { key: 'turn', at: after(-2) })
    await expect.poll(texts, { timeout: 30_000 }).toEqual(['running'])
    await schedule('waiting', { key: 'turn', at: after(-1) })
    const statuses = async () => (await punctual.runs()).filter(({ key }) => key === 'turn').map(({ status }) => status)
    await expect.poll(statuses, { timeout: 30_000 }).toContain('QUEUED')
    expect(texts()).toEqual(['running'])
    release()
    expect(await fired('1s')).toEqual(['running', 'waiting'])
  })

  it.each([
    [{ text: 5 }, { in: '1h' }, /^input\.text: .*"note".*expected string/],
    [{ txet: 'a' }, { in: '1h' }, /^input\.text: /],
    [{ text: 'a', n: 1n }, { in: '1h' }, /^input: .*"n" is a bigint/],
    [{ text: 'x'.repeat(300_000) }, { in: '1h' }, /^input: .*the limit is 262144/],
    [{ text: 'a' }, { in: '1h', cron: '* * * * *' }, /exactly one of .* this has in and cron/],
    [{ text: 'a' }, undefined, /this has none/],
    [{ text: 'a' }, { in: 5000 }, /^in: Give a duration with its unit/],
    [{ text: 'a' }, { in: '1 month' }, /^in: .*whose length varies/],
    [{ text: 'a' }, { at: '2031-01-01T09:00:00' }, /^at: .*has no offset/],
    [{ text: 'a' }, { every: '1h', endAt: new Date('no date') }, /"endAt" is Invalid Date/],
    [{ text: 'a' }, { key: 'k', cron: '0 0 9 * * *' }, /^cron: .*has 6 fields/],
    [{ text: 'a' }, { in: '1h', timezone: 'UTC' }, /"timezone".*Did you mean "timeZone"/],
    [{ text: 'a' }, { in: '1h', key: ' ' }, /^key: It is blank/],
    [{ text: 'a' }, { in: '1h', createdFor: 'admin' }, /^createdFor: It is no option/],
  ])('refuses bad input %#, and names the cause', async (input, options, message) => {
    await expect(face().schedule(note, input, options)).rejects.toThrow(message)
  })

  it('refuses an unknown action, and a cancel with no key', async () => {
    const unknown = { code: 'NOT_FOUND', message: 'action: There is no action "nope".' }
    await expect(face().schedule('nope', null, { in: '1h' })).rejects.toMatchObject(unknown)
    await expect(face().cancel(undefined)).rejects.toThrow(/^key: /)
  })
})

describe('an action with a schema', () => {
  it('gets what the schema makes of its input', async () => {
    await punctual.schedule(parsing, { on: new Date('2031-05-01T00:00:00Z'), code: 'AAA' }, { in: '1s' })
    await punctual.schedule(optional, undefined, { in: '1s' })
    await punctual.advance('1s')
    expect(await runsOf('parsing')).toMatchObject([{ status: 'SUCCEEDED', output: { year: 2031, tries: 3 } }])
    expect(await runsOf('optional')).toMatchObject([{ status: 'SUCCEEDED', output: 'undefined' }])
  })

  it("refuses an API caller's wrong shape when saved, and fails the rest with no retry", async () => {
    await expect(client.schedule('note', { text: 5 }, { in: '1s' })).rejects.toThrow(/input\.text must be string/)
    await client.schedule('parsing', { on: '2031-05-01', code: 'b' }, { in: '1s' })
    await punctual.advance('1h')
    expect((await runsOf('parsing')).at(-1)).toMatchObject({
      status: 'FAILED',
      attempt: 1,
      error: { type: 'INVALID_INPUT' },
    })
  })
})

describe('calls in an application', () => {
  it('answers each of many that come together, when one is refused', async () => {
    const options = (n) => ({ key: n % 2 ? `many:${n}` : undefined, in: '1h', timeZone: n === 7 ? 'Mars' : 'UTC' })
    const answers = await Promise.allSettled(
      Array.from({ length: 20 }, (_, n) => punctual.schedule(note, { text: String(n) }, options(n))),
    )
    expect(answers.flatMap(({ status }, n) => (status === 'rejected' ? n : []))).toEqual([7])
    expect(new Set(answers.flatMap(({ value }) => value?.id ?? [])).size).toBe(19)
    await punctual.advance('1h')
    expect(calls.splice(0)).toHaveLength(19)
  })

  it("lets a key's last call decide, though none was awaited", async () => {
    const steps = fc.array(fc.record({ key: fc.constantFrom('a', 'b', 'c'), cancels: fc.boolean() }), { maxLength: 12 })
    const holds = async (made) => {
      const last = new Map(made.map(({ key, cancels }, n) => [key, cancels ? [] : [String(n)]]))
      await Promise.all(
        made.map(({ key, cancels }, n) =>
          cancels ? punctual.cancel(key) : punctual.schedule(note, { text: String(n) }, { key, in: '1h' }),
        ),
      )
      await punctual.advance('1h')
      expect(texts().sort()).toEqual([...last.values()].flat().sort())
      calls.length = 0
    }
    await fc.assert(fc.asyncProperty(steps, holds), { seed: 17, numRuns: 8 })
  })

  it('runs a new input for the instant of the run that is under way', async () => {
    hold()
    await punctual.schedule(note, { text: 'one' }, { key: 'same', in: '0s' })
    await punctual.schedule(note, { text: 'two' }, { key: 'same', in: '0s' })
    release()
    await punctual.advance('0s')
    expect(calls.splice(0).map(({ text }) => text)).toEqual(['one', 'two'])
  })

  it('audits each call as admin', async () => {
    const { id } = await punctual.schedule(note, { text: 'a' }, { key: 'audited', in: '1h' })
    await punctual.schedule(note, { text: 'b' }, { key: 'audited', in: '1h' })
    await punctual.cancel('audited')
    const { auditLog } = await client.request(`{ auditLog(activityId: "${id}") { nodes { username operation } } }`)
    expect(auditLog.nodes.map(({ username, operation }) => `${username} ${operation}`).sort()).toEqual([
      'admin createScheduledActivity',
      'admin deleteScheduledActivity',
      'admin updateScheduledActivity',
    ])
  })

  it('refuses a transaction on the embedded database', async () => {
    const tx = { query: () => expect.unreachable() }
    await expect(punctual.schedule(note, { text: 'a' }, { in: '1h', tx })).rejects.toThrow(/^tx: The embedded/)
  })
})

describe('advance', () => {
  it('makes each retry at its time, short waits and long ones', async () => {
    const from = punctual.now().getTime()
    const retryPolicy = { initialInterval: '10s', backoffCoefficient: 30, maximumInterval: '1d' }
    await punctual.schedule(flaky, null, { in: '1s', execution: { retryPolicy } })
    await punctual.advance('1d')
    expect(attempts.map((at) => (at - from) / 1000)).toEqual([1, 11, 311, 9311])
  })

  it('follows what handlers schedule on the way', async () => {
    await punctual.schedule(again, 3, { key: 'again', in: '1h' })
    await punctual.advance(after(4 * HOUR))
    expect((await runsOf('again')).map(({ status }) => status)).toEqual(Array(4).fill('SUCCEEDED'))
  })

  it('does not go back', async () => {
    await expect(punctual.advance(after(-1))).rejects.toThrow(/does not go back/)
  })

  it('gives every day of a year its run, on a database that shares nothing with another', async () => {
    const other = recording()
    const year = await createTestPunctual({ actions: [other.note], now: new Date('2030-01-01T00:00:00Z') })
    onTestFinished(year.stop)
    await year.schedule(other.note, { text: 'daily' }, { cron: '0 9 * * *' })
    await year.advance('365d')
    const days = Array.from({ length: 365 }, (_, day) => new Date(Date.UTC(2030, 0, 1 + day, 9)))
    expect(other.calls.map(({ at }) => new Date(at))).toEqual(days)
    expect((await year.runs()).map(({ status }) => status)).toEqual(days.map(() => 'SUCCEEDED'))
    await year.stop()
    await expect(year.cancel('k')).rejects.toMatchObject({ code: 'STOPPED' })
  })
})

it("keeps a member's calls to its own rights and its own keys", async () => {
  await client.request('mutation { saveUser(input: { username: "mia" }) { userErrors { code } } }')
  const { createToken } = await client.request('mutation { createToken(input: { username: "mia" }) { secret } }')
  const mia = createClient({ url: punctual.url, token: createToken.secret })
  await punctual.schedule(open, null, { key: 'shared', in: '1h' })
  expect(await mia.cancel('shared')).toBe(false)
  await mia.schedule(open, null, { key: 'shared', in: '2h' })
  await expect(mia.schedule(note, { text: 'a' }, { in: '1h' })).rejects.toThrow('There is no action "note"')
  await punctual.advance('2h')
  expect((await runsOf('open')).map(({ output }) => output)).toEqual(['admin', 'mia'])
})

it('has work() carry out a defined action, behind its schema', async () => {
  const remote = defineAction({
    code: 'remote',
    input: z.object({ n: z.number().default(2) }),
    handler: ({ n }, { log }) => (log('n is', n), n * 2),
  })
  await client.registerAction({ code: remote.code, inputSchema: remote.inputSchema })
  const stop = new AbortController()
  const working = client.work({ actions: [remote], signal: stop.signal })
  await client.schedule(remote, {}, { in: '0s' })
  await expect.poll(() => runsOf('remote'), { timeout: 30_000 }).toMatchObject([{ status: 'SUCCEEDED', output: 4 }])
  stop.abort()
  await working
})
