// With TEST_DATABASE_URL two servers race. The embedded database has one, whose requests race each other.
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { freshDatabase, postgresUrl } from '../support/database.js'
import { startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { config, count, holderOf, iso, MINUTE, times } from './people.js'

const doneAmong = (payloads) => payloads.filter(({ userErrors }) => userErrors.length === 0).length

describe('racing servers', () => {
  let servers, admin

  beforeAll(async () => {
    const first = await startTestServer({ config })
    const { database, clock } = first
    servers = postgresUrl ? [first, await startTestServer({ config, database, clock })] : [first]
    admin = holderOf(first)
  })
  afterAll(async () => {
    for (const server of servers.toReversed()) await server.close()
  })

  const race = (who, length: number, call) => times(length, (n) => call(who.on(servers[n % servers.length]), n))
  const settle = async () => {
    for (const _pass of [1, 2]) await Promise.all(servers.map((server) => server.idle()))
  }

  async function memberWith(username: string, kind: string, limit: number) {
    const member = await admin.newUser(username)
    await admin.must('setQuota', { input: { username, kind, limit } })
    return member
  }

  it('know a token at once, wherever it was made', async () => {
    for (let round = 0; round < 10; round++)
      expect(await (await admin.withToken({})).on(servers.at(-1)).signsIn()).toBe(true)
  })

  it('do not overdraw the active quota', async () => {
    const member = await memberWith('active', 'ACTIVE', 7)
    expect(doneAmong(await race(member, 40, (who) => who.tryCreate()))).toBe(7)
    expect((await member.quotas()).ACTIVE).toEqual([7, 7])
  })

  it('do not save schedules that fit only one at a time', async () => {
    const member = await memberWith('projected', 'DAILY_FIRES', 50)
    const hourly = { schedule: { cron: '0 * * * *' }, startAt: '2040-01-01T00:00:00Z' }
    expect(doneAmong(await race(member, 12, (who) => who.tryCreate(hourly)))).toBe(2)
  })

  it('do not overdraw a day of fires, timed or manual', async () => {
    const member = await admin.newUser('daily')
    const schedule = { runAt: iso(servers[0].clock.now() + MINUTE) }
    const ids = await times(30, () => member.create({ schedule, overlapPolicy: 'ALLOW' }))
    await admin.must('setQuota', { input: { username: 'daily', kind: 'DAILY_FIRES', limit: 25 } })
    const manual = race(member, 30, (who, n) => who.must('runNow', { id: ids[n] }))
    await Promise.all([manual, servers[0].advance(MINUTE)])
    await settle()
    const outcomes = await member.outcomes()
    expect([count(outcomes, 'SUCCEEDED'), count(outcomes, 'REJECTED/QUOTA')]).toEqual([25, 35])
  })

  it('credit a wallet once, charge it once for each delivery, and leave it above 0', async () => {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    await admin.must('saveEndpoint', { input: { code: 'sms', url: receiver.url, price: 3, groups: ['*'] } })
    const member = await admin.newUser('payer')
    await race(admin, 10, (who, n) =>
      who.must('creditWallet', { username: 'payer', amount: 16, idempotencyKey: `${n % 4 < 2}` }),
    )
    const ids = await times(30, () => member.create({ target: { outbound: { endpoint: 'sms' } } }))
    await race(member, 30, (who, n) => who.must('runNow', { id: ids[n] }))
    await settle()
    const outcomes = await member.outcomes()
    expect([count(outcomes, 'SUCCEEDED'), count(outcomes, 'REJECTED/INSUFFICIENT_FUNDS')]).toEqual([10, 20])
    expect([receiver.requests.length, await member.balance()]).toEqual([10, 2])
  })

  it('take one answer to a confirmation', async () => {
    const member = await admin.newUser('asked')
    const agent = await member.newAgent()
    for (let round = 0; round < 5; round++) {
      const id = await agent.create({ overlapPolicy: 'ALLOW' })
      const { confirmation } = await agent.must('runNow', { id })
      const answers = await race(member, 9, (who, n) =>
        who.attempt('answerConfirmation', { id: confirmation.id, approve: n % 3 > 0 }),
      )
      expect(doneAmong(answers)).toBe(1)
      const approvals = answers.filter((answer) => answer.confirmation?.status === 'APPROVED')
      expect(await member.outcomes(id)).toHaveLength(approvals.length)
    }
  })

  it('leave no activity bound to a deleted agent', async () => {
    const member = await admin.newUser('deleter')
    for (let round = 0; round < 5; round++) {
      const { id } = await member.newAgent()
      await race(member, 16, (who, n) => (n === 7 ? who.must('deleteAgent', { id }) : who.tryCreate({ agentId: id })))
    }
    expect((await member.gql('{ scheduledActivities { totalCount } }')).scheduledActivities.totalCount).toBe(0)
  })
})

it.runIf(postgresUrl)('gives one admin token when servers first start together', async () => {
  const database = await freshDatabase()
  const servers = await times(3, () => startTestServer({ database, settings: { adminToken: undefined } }))
  onTestFinished(() => Promise.all(servers.map((server) => server.close())).then(database.drop))
  const tokens = servers.flatMap(({ token }) => token ?? [])
  expect(tokens).toHaveLength(1)
  expect(await Promise.all(servers.map((server) => holderOf(server, tokens[0]).signsIn()))).toEqual([true, true, true])
})

it('approves each confirmation once, and charges it once, with a kill -9 among the answers', async () => {
  const TOTAL = 40
  const receiver = await startReceiver('hang')
  const server = await startServerProcess({ env: { PUNCTUAL_LEASE: '2s' } })
  onTestFinished(() => Promise.all([server.close(), receiver.close()]))
  const admin = holderOf(server)
  await admin.must('saveEndpoint', { input: { code: 'sms', url: receiver.url, price: 1, groups: ['*'] } })
  const member = await admin.newUser('mia')
  await admin.must('creditWallet', { username: 'mia', amount: 100, idempotencyKey: 'k' })
  const agent = await member.newAgent()
  const requests = await times(TOTAL, async () => {
    const id = await agent.create({ target: { outbound: { endpoint: 'sms' } }, overlapPolicy: 'ALLOW' })
    return (await agent.must('runNow', { id })).confirmation
  })
  const approve = ({ id }) => member.attempt('answerConfirmation', { id, approve: true })

  // Some runs are in flight, some answers are in flight, and some answers are never sent.
  await Promise.all(requests.slice(0, 5).map(approve))
  await receiver.received(5)
  const inFlight = requests.slice(5, 35).map(approve)
  await Promise.race(inFlight)
  await Promise.allSettled([server.kill(), ...inFlight])
  receiver.answer(200)
  await server.restart()

  const { confirmations } = await member.gql('{ confirmations { id } }')
  expect(await member.outcomes()).toHaveLength(TOTAL - confirmations.length)
  expect(doneAmong(await Promise.all(requests.map(approve)))).toBe(confirmations.length)
  await vi.waitFor(async () => expect(await member.outcomes()).toEqual(Array(TOTAL).fill('SUCCEEDED')), {
    timeout: 60_000,
    interval: 200,
  })
  expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(TOTAL)
  expect([await member.balance(), (await member.quotas()).DAILY_FIRES[0]]).toEqual([100 - TOTAL, TOTAL])
}, 150_000)
