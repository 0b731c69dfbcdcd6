import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { OpenTransaction } from '../../src/db/driver/transaction.js'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { config, count, DAY, FAR_OFF, holderOf, HOUR, iso, MINUTE, NOOP, times } from './people.js'

let server, admin
let users = 0

beforeAll(async () => {
  const flaky = {
    handler: async (_input, { attempt }) => attempt > 2 || Promise.reject(new Error('not yet')),
    groups: ['*'],
  }
  server = await startTestServer({ config: { actions: { ...config.actions, flaky } } })
  admin = holderOf(server)
})
afterAll(() => server.close())

const NOTIFY = { notify: { title: 'Hello' } }
const WEEKLY = { every: '7d' }

async function setLimits(subject: object, limits: object) {
  for (const [kind, limit] of Object.entries(limits))
    await admin.must('setQuota', { input: { ...subject, kind, limit } })
}

async function memberWith(limits = {}) {
  const member = await admin.newUser(`user-${++users}`)
  await setLimits({ username: member.username }, limits)
  return member
}

async function fire(who, id: string) {
  const { run } = await who.must('runNow', { id })
  await server.idle()
  return run.status === 'REJECTED' ? run.reason : 'admitted'
}

describe('an envelope', () => {
  it('has the stated defaults', async () => {
    const member = await memberWith()
    const ofAgent = { ACTIVE: [0, 100], RECURRING: [0, 10], DAILY_FIRES: [0, 100], DAILY_CONVERSATION_FIRES: [0, 50] }
    expect(await member.quotas()).toEqual({
      ACTIVE: [0, 200],
      RECURRING: [0, 20],
      DAILY_FIRES: [0, 200],
      DAILY_NOTIFY_FIRES: [0, 50],
      DAILY_BYTES: [0, 100_000_000],
    })
    expect(await (await member.newAgent()).quotas()).toEqual(ofAgent)
    expect(await (await admin.newAgent()).quotas()).toEqual(ofAgent)
    expect(Object.values(await admin.quotas())).toEqual(Array(5).fill([0, null]))
  })

  it("follows a user's own limit before every member's default", async () => {
    const [plain, special] = [await memberWith(), await memberWith({ ACTIVE: null })]
    await setLimits({}, { ACTIVE: 7 })
    const active = await Promise.all([plain, special, admin].map(async (who) => (await who.quotas()).ACTIVE[1]))
    await setLimits({}, { ACTIVE: 200 })
    expect(active).toEqual([7, null, null])
  })

  it.each([
    [{ kind: 'ACTIVE', limit: -1 }, 'INVALID', 'limit'],
    [{ kind: 'ACTIVE' }, 'INVALID', 'limit'],
    [{ kind: 'ACTIVE', limit: 1, username: 'nobody' }, 'NOT_FOUND', 'username'],
    [{ kind: 'DAILY_CONVERSATION_FIRES', limit: 1, username: 'admin' }, 'INVALID', 'kind'],
  ])('is not set by %j', async (input, code, name) => {
    expect(await admin.refused('setQuota', { input })).toMatchObject({ code, field: ['input', name] })
  })
})

describe('saving', () => {
  it('is refused over the active quota, with the figures, by create, apply and enable', async () => {
    const member = await memberWith({ ACTIVE: 2 })
    const [first, disabled] = [await member.create(), await member.create({ enabled: false })]
    const activities = ['a', 'b'].map((key) => ({ key, schedule: FAR_OFF, target: NOOP }))
    expect((await member.refused('applyScheduledActivities', { input: { activities } })).code).toBe('QUOTA_EXCEEDED')
    await member.create()
    const refusal = await member.cannotCreate()
    expect(refusal.code).toBe('QUOTA_EXCEEDED')
    expect(refusal.message).toMatch(/ACTIVE quota of the user "user-\d+": 2 enabled .* make 3, and the limit is 2/)
    expect((await member.refused('setEnabled', { id: disabled, enabled: true })).code).toBe('QUOTA_EXCEEDED')
    await member.must('setEnabled', { id: first, enabled: false })
    await member.must('setEnabled', { id: disabled, enabled: true })
    expect((await member.quotas()).ACTIVE).toEqual([2, 2])
  })

  it('counts what a prune frees', async () => {
    const member = await memberWith({ ACTIVE: 1 })
    await member.create({ key: 'old' })
    const input = { activities: [{ key: 'new', schedule: FAR_OFF, target: NOOP }], pruneNodePath: '/projects/default' }
    for (const dryRun of [true, false]) await member.must('applyScheduledActivities', { input: { ...input, dryRun } })
  })

  it('keeps the place of a pause that ends by itself', async () => {
    const member = await memberWith({ ACTIVE: 1 })
    const pause = { enabled: false, until: iso(server.clock.now() + HOUR) }
    await member.must('setEnabled', { id: await member.create(), ...pause })
    expect((await member.cannotCreate()).code).toBe('QUOTA_EXCEEDED')
    const id = await member.create({ enabled: false })
    expect((await member.refused('setEnabled', { id, ...pause })).code).toBe('QUOTA_EXCEEDED')
  })

  it('counts event activities as recurring, on update too', async () => {
    const member = await memberWith({ RECURRING: 1 })
    await member.create({ schedule: { onEvent: { source: 's' } } })
    const input = { schedule: WEEKLY }
    expect((await member.refused('updateScheduledActivity', { id: await member.create(), input })).message).toContain(
      'RECURRING',
    )
  })

  it.each([
    [{ schedule: { cron: '*/5 * * * *' } }, 288, 200],
    [{ schedule: { rrule: 'FREQ=MINUTELY;INTERVAL=6' } }, 240, 200],
    [{ schedule: { every: '1s' } }, 86_400, 200],
    [{ schedule: { cron: '* 0-3 25 12 *' } }, 240, 200],
    [{ schedule: { every: '1m' }, maximumRunCount: 201 }, 201, 200],
    [{ schedule: { every: '20m' }, target: NOTIFY }, 72, 50],
  ])('projects the busiest day of %j', async (input, fires, limit) => {
    const { code, message } = await (await memberWith()).cannotCreate(input)
    expect(code).toBe('QUOTA_EXCEEDED')
    expect(message).toMatch(
      new RegExp(`make ${fires} .*fires in the 24 hours from 20\\S+Z, and the limit is ${limit}\\.`),
    )
  })

  it('lets through what a count, an end or a calendar keeps under the limit', async () => {
    await admin.must('saveCalendar', { input: { code: 'night', crons: ['* 0-7,18-23 * * *'] } })
    const startAt = '2040-01-01T00:00:00Z'
    for (const fields of [
      { maximumRunCount: 200 },
      { endAt: '2040-01-01T12:00:00Z' },
      { calendars: [{ code: 'night' }] },
    ]) {
      await (await memberWith()).create({ schedule: { cron: '*/5 * * * *' }, startAt, ...fields })
    }
  })

  it("projects a schedule together with its owner's others, whoever saves it", async () => {
    const member = await memberWith()
    const later = { schedule: { cron: '*/10 * * * *' }, startAt: '2040-01-01T00:00:00Z' }
    const id = await member.create(later)
    expect((await member.cannotCreate(later)).message).toContain('make 288 fires')
    expect((await admin.cannotCreate({ ...later, runAs: member.username })).message).toContain('make 288 fires')
    const handOver = { id: await admin.create(later), input: { runAs: member.username } }
    expect((await admin.refused('updateScheduledActivity', handOver)).message).toContain('make 288 fires')
    await member.must('updateScheduledActivity', { id, input: { schedule: { cron: '*/8 * * * *' } } })
  })

  it('lets a member who is over a lowered limit edit, but not add', async () => {
    const member = await memberWith()
    const id = await member.create({ schedule: { cron: '0 * * * *' }, startAt: '2040-01-01T00:00:00Z' })
    await setLimits({ username: member.username }, { ACTIVE: 0, DAILY_FIRES: 5 })
    const update = (input) => member.attempt('updateScheduledActivity', { id, input })
    expect((await update({ name: 'renamed' })).userErrors).toEqual([])
    expect((await update({ schedule: { cron: '0 */2 * * *' } })).userErrors).toEqual([])
    expect((await update({ schedule: { cron: '0 * * * *' } })).userErrors).toMatchObject([{ code: 'QUOTA_EXCEEDED' }])
  })

  it("holds an agent to its own envelope and its user's, but for notify and outbound", async () => {
    const member = await memberWith({ ACTIVE: 3 })
    const agent = await member.newAgent('eager')
    await setLimits({ agentId: agent.id }, { ACTIVE: 1 })
    await agent.create()
    expect((await agent.cannotCreate()).message).toContain('ACTIVE quota of the agent "eager"')
    await agent.create({ target: NOTIFY })
    await agent.create({
      target: { outbound: { url: 'https://hooks.example/in' } },
      schedule: { onEvent: { source: 'never' } },
    })
    expect((await agent.cannotCreate({ target: NOTIFY })).message).toContain('ACTIVE quota of the user')
    expect([(await agent.quotas()).ACTIVE, (await member.quotas()).ACTIVE]).toEqual([
      [1, 1],
      [3, 3],
    ])
  })

  it("projects one conversation's fires", async () => {
    const member = await memberWith()
    const first = await member.newAgent('chatty', { conversationId: 'first' })
    const later = { schedule: { cron: '*/30 * * * *' }, startAt: '2040-01-01T00:00:00Z' }
    await first.create(later)
    expect((await first.cannotCreate(later)).message).toMatch(/DAILY_CONVERSATION_FIRES .* make 96 .* limit is 50/)
    await (await member.withToken({ agentId: first.id, conversationId: 'second' })).create(later)
  })
})

describe('firing', () => {
  it('counts manual fires over a rolling day', async () => {
    const member = await memberWith({ DAILY_FIRES: 2 })
    const id = await member.create()
    const outcomes = []
    for (const wait of [0, 12 * HOUR, 11 * HOUR, HOUR, 0, 12 * HOUR]) {
      await server.advance(wait)
      outcomes.push(await fire(member, id))
    }
    expect(outcomes).toEqual(['admitted', 'admitted', 'QUOTA', 'admitted', 'QUOTA', 'admitted'])
    expect((await member.quotas()).DAILY_FIRES).toEqual([2, 2])
    expect((await member.must('runNow', { id })).run.message).toMatch(/\b2\b.*\b2\b/)
  })

  it("counts a member's day again only near its limit", async () => {
    const member = await memberWith({ DAILY_FIRES: 5 })
    const id = await member.create()
    const spy = vi.spyOn(OpenTransaction.prototype, 'query')
    const outcomes = []
    for (let n = 0; n < 6; n++) {
      spy.mockClear()
      const outcome = await fire(member, id)
      outcomes.push([outcome, spy.mock.calls.some(([text]) => String(text).includes('from reservation'))])
    }
    spy.mockRestore()
    expect(outcomes).toEqual([['admitted', true], ...Array(4).fill(['admitted', false]), ['QUOTA', true]])
  })

  it('has room for a whole backfill once the fires that it last counted are a day old', async () => {
    const member = await memberWith({ DAILY_FIRES: 5 })
    const id = await member.create({ schedule: { every: '1h' }, enabled: false })
    for (let n = 0; n < 3; n++) await fire(member, id)
    await server.advance(DAY + MINUTE)
    const now = server.clock.now()
    await member.must('backfill', { id, from: iso(now - 5 * HOUR), to: iso(now) })
    await server.idle()
    expect(await member.outcomes(id)).toEqual(Array(8).fill('SUCCEEDED'))
  })

  it('holds two members to their limits when one batch takes both past them', async () => {
    const members = [await memberWith({ DAILY_FIRES: 3 }), await memberWith({ DAILY_FIRES: 3 })]
    const ids = []
    for (const member of members) {
      await fire(member, await member.create())
      const catchingUp = { schedule: { every: '1d' }, missedRunPolicy: 'FIRE_ALL', maximumRunCount: 5 }
      ids.push(await member.create(catchingUp))
    }
    const spy = vi.spyOn(server.app.db, 'transaction')
    await server.advance(5 * DAY + HOUR)
    expect(spy.mock.calls.length).toBeLessThan(100)
    spy.mockRestore()
    for (const [index, member] of members.entries()) {
      const outcomes = await member.outcomes(ids[index])
      expect([count(outcomes, 'SUCCEEDED'), count(outcomes, 'REJECTED/QUOTA')]).toEqual([3, 2])
    }
  })

  it('admits a schedule that is exactly at its limit, though each firing is a little late', async () => {
    const member = await memberWith({ DAILY_FIRES: 2 })
    const start = server.clock.now()
    const id = await member.create({ schedule: { every: '12h' }, maximumRunCount: 4 })
    for (const [index, late] of [900, 600, 300, 0].entries())
      await server.setTime(start + (index + 1) * 12 * HOUR + late)
    expect(await member.outcomes(id)).toEqual(Array(4).fill('SUCCEEDED'))
  })

  it('reserves one fire for a run, however often it is retried', async () => {
    const member = await memberWith({ DAILY_FIRES: 1 })
    const id = await member.create({ target: { actionCall: { action: 'flaky' } } })
    await fire(member, id)
    for (const _retry of [1, 2]) await server.advance(10_000)
    expect(await member.activity(id, 'lastRun { status attempt }')).toEqual({
      lastRun: { status: 'SUCCEEDED', attempt: 3 },
    })
    expect((await member.quotas()).DAILY_FIRES).toEqual([1, 1])
  })

  it('keeps notify fires inside the daily ones', async () => {
    const member = await memberWith({ DAILY_FIRES: 2, DAILY_NOTIFY_FIRES: 1 })
    const [notify, call] = [await member.create({ target: NOTIFY }), await member.create()]
    const outcomes = []
    for (const id of [notify, notify, call, call]) outcomes.push(await fire(member, id))
    expect(outcomes).toEqual(['admitted', 'QUOTA', 'admitted', 'QUOTA'])
    expect(await member.quotas()).toMatchObject({ DAILY_FIRES: [2, 2], DAILY_NOTIFY_FIRES: [1, 1] })
  })

  it("holds an admin's agent to its day and its conversation", async () => {
    const first = await admin.newAgent('busy', { conversationId: 'first' })
    const second = await admin.withToken({ agentId: first.id, conversationId: 'second' })
    const [a, b, notify] = [await first.create(), await second.create(), await first.create({ target: NOTIFY })]
    await setLimits({ agentId: first.id }, { DAILY_FIRES: 3, DAILY_CONVERSATION_FIRES: 2 })
    const outcomes = []
    for (const id of [a, a, a, b, b, notify]) outcomes.push(await fire(admin, id))
    expect(outcomes).toEqual(['admitted', 'admitted', 'QUOTA', 'admitted', 'QUOTA', 'admitted'])
    expect(await second.quotas()).toMatchObject({ DAILY_FIRES: [3, 3], DAILY_CONVERSATION_FIRES: [1, 2] })
  })

  it('holds for a backfill and for events', async () => {
    const member = await memberWith({ DAILY_FIRES: 3 })
    const from = server.clock.now()
    const id = await member.create({ schedule: { every: '1m' }, enabled: false })
    await server.advance(5 * MINUTE)
    await member.attempt('backfill', { id, from: iso(from), to: iso(server.clock.now()) })
    const onEvent = await member.create({ schedule: { onEvent: { source: 'flood' } } })
    await times(5, (n) =>
      member.must('publishEvent', { input: { projectCode: 'default', source: 'flood', sourceEventId: `${n}` } }),
    )
    await server.idle()
    expect(count(await member.outcomes(), 'SUCCEEDED')).toBe(3)
    expect(await member.outcomes(onEvent)).toContain('REJECTED/QUOTA')
  })

  it('disables an activity at the tenth rejection with no admission between', async () => {
    const member = await memberWith()
    const id = await member.create({ schedule: { every: '1h' } })
    const pass = async (hours: number, limit: number) => {
      await setLimits({ username: member.username }, { DAILY_FIRES: limit })
      for (let hour = 0; hour < hours; hour++) await server.advance(HOUR)
      return (await member.activity(id, 'disabledReason')).disabledReason
    }
    expect([await pass(9, 0), await pass(1, 1), await pass(9, 0), await pass(1, 0)]).toEqual([
      null,
      null,
      null,
      'TOO_MANY_QUOTA_SKIPS',
    ])
  })
})

describe('a wallet', () => {
  const credit = ({ username }, amount: number, idempotencyKey = 'k') =>
    admin.attempt('creditWallet', { username, amount, idempotencyKey })

  it('is credited once for a key', async () => {
    const [member, other] = [await memberWith(), await memberWith()]
    const answers = await times(3, () => credit(member, 10))
    expect(answers.map(({ user }) => user.walletBalance)).toEqual([10, 10, 10])
    expect((await credit(member, 11)).userErrors).toMatchObject([{ code: 'CONFLICT', field: ['idempotencyKey'] }])
    expect((await credit(member, 0, 'zero')).userErrors).toMatchObject([{ code: 'INVALID', field: ['amount'] }])
    expect((await credit(member, 2 ** 31 - 1, 'huge')).userErrors).toMatchObject([{ code: 'TOO_LARGE' }])
    expect([
      (await credit(member, 5, 'second')).user.walletBalance,
      (await credit(other, 1)).user.walletBalance,
    ]).toEqual([15, 1])
  })

  it('pays once for what is delivered, nothing for what is not, and never goes below 0', async ({ onTestFinished }) => {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    await admin.must('saveEndpoint', { input: { code: 'sms', url: receiver.url, price: 3, groups: ['*'] } })
    const member = await memberWith()
    await credit(member, 7)
    const id = await member.create({ target: { outbound: { endpoint: 'sms' } } })
    const balances = []
    for (const answers of [[500, 500, 200], [400], [200], [200]]) {
      receiver.answer(...answers)
      await fire(member, id)
      for (const _retry of answers) await server.advance(10_000)
      balances.push(await member.balance())
    }
    expect(await member.outcomes(id)).toEqual(['SUCCEEDED', 'FAILED', 'SUCCEEDED', 'REJECTED/INSUFFICIENT_FUNDS'])
    expect(balances).toEqual([4, 4, 1, 1])
    expect(receiver.requests).toHaveLength(5)
  })

  it('pays for a request that is cancelled in flight, which the receiver has had', async ({ onTestFinished }) => {
    const receiver = await startReceiver('hang')
    onTestFinished(() => receiver.close())
    await admin.must('saveEndpoint', { input: { code: 'slow', url: receiver.url, price: 1, groups: ['*'] } })
    const member = await memberWith()
    await credit(member, 1)
    const id = await member.create({
      target: { outbound: { endpoint: 'slow' } },
      execution: { cancellationType: 'TRY_CANCEL' },
    })
    const { run } = await member.must('runNow', { id })
    await receiver.received()
    await member.must('cancelRun', { id: run.id })
    await server.idle()
    expect([await member.outcomes(id), await member.balance()]).toEqual([['CANCELLED'], 0])
  })

  it('pays for a priced endpoint in a workflow step or a notify rule too', async ({ onTestFinished }) => {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    await admin.must('saveEndpoint', { input: { code: 'fax', url: receiver.url, price: 2, groups: ['*'] } })
    const steps = [{ id: 'send', target: { outbound: { endpoint: 'fax' } } }]
    await admin.must('publishWorkflow', { input: { code: 'faxing', groups: ['*'], steps } })
    const member = await memberWith()
    await credit(member, 3)
    const viaStep = await member.create({ target: { workflow: { code: 'faxing' } } })
    for (const _run of [1, 2]) await fire(member, viaStep)
    const { scheduledActivity } = await member.tryCreate({ notify: [{ on: ['SUCCEEDED'], endpoint: 'fax' }] })
    if (scheduledActivity) await fire(member, scheduledActivity.id)
    await server.advance(DAY)
    expect([receiver.requests.length, await member.balance()]).toEqual([1, 1])
  })
})
