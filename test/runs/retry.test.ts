import { afterAll, afterEach, describe, expect, it, onTestFinished } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { allCalls, RETRIED, retryingOn, totalOf } from '../support/retrying.js'
import { brief, call, DAY, HOUR, iso, MINUTE, operationsOf } from '../support/scheduler.js'
import { startTestServer } from '../support/server.js'

let isDown = true
let calls = []
const flaky = (input, { runId, originalRunId, scheduledAt }) => {
  calls.push({ runId, originalRunId, scheduledAt, input })
  if (isDown) throw Object.assign(new Error('It is down.'), { retryable: false })
  return input
}
const server = await startTestServer({
  config: { actions: { flaky: { handler: flaky, groups: ['*'] }, ok: { handler: (input) => input, groups: ['*'] } } },
})
const s = { ...server, ...operationsOf(server), ...retryingOn(server) }
afterEach(async () => {
  await allCalls((place) => s.setEnabledMany({}, false, place))
  await s.idle()
  isDown = true
  calls = []
  expect(s.logs.filter((line) => line.startsWith('{"level":50'))).toEqual([])
})
afterAll(() => server.close())

const NEW_YEAR = { cron: '0 0 1 1 *' }
const HOURLY = { cron: '0 * * * *' }
const create = (more = {}) => s.create({ schedule: NEW_YEAR, target: call('flaky'), ...more })
const runsOf = (id) => s.runs(id, RETRIED)
const nextHour = () => s.setTime((Math.floor(s.clock.now() / HOUR) + 1) * HOUR)
async function failed(id, more?) {
  const run = await s.runNow(id, more)
  await s.idle()
  return s.run(run.id, RETRIED)
}
async function retried(id) {
  const run = await s.retry(id)
  await s.idle()
  return s.run(run.id, RETRIED)
}
async function member(username, more = {}) {
  await s.must('saveUser', { input: { username, ...more } })
  const { secret } = await s.must('createToken', { input: { username } })
  const gql = (text, variables?, token = secret) => s.gql(text, variables, token)
  return { gql, ...operationsOf({ gql }), ...retryingOn({ gql }) }
}
const refusalOf = ({ userErrors: [first] }) => `${first?.code} ${first?.message}`

describe('retryRun', () => {
  it('fires a new run for the same time with the present definition, and leaves the record alone', async () => {
    const { id } = await create({ schedule: HOURLY, maximumRunCount: 1 })
    await nextHour()
    const [before] = await runsOf(id)
    await s.update(id, { target: call('ok', 'fixed') })
    await s.advance(MINUTE)
    const retry = await retried(before.id)
    expect(retry).toMatchObject({
      ...{ cause: 'RETRY', status: 'SUCCEEDED', output: 'fixed', activityRevision: 2 },
      ...{ scheduledAt: before.scheduledAt, originalRunId: before.id, retryOf: { id: before.id } },
    })
    expect(await s.run(before.id, RETRIED)).toEqual({ ...before, retriedBy: { id: retry.id } })
    expect(await s.activity(id)).toMatchObject({ runCount: 1, disabledReason: 'EXHAUSTED' })
    expect(await s.explain(id, Date.parse(before.scheduledAt))).toMatchObject({
      verdict: 'SUCCEEDED',
      message: expect.stringContaining('was retried, and ran and succeeded'),
      run: { id: retry.id },
    })
  })

  it('gives a run one retry, however many ask at once', async () => {
    const run = await failed((await create()).id)
    const answers = await Promise.all([1, 2, 3, 4].map(() => s.retryRun(run.id)))
    await s.idle()
    answers.push(await s.retryRun(run.id))
    expect(answers.filter(({ deduplicated }) => !deduplicated)).toHaveLength(1)
    expect(new Set(answers.map((answer) => answer.run.id)).size).toBe(1)
    expect(calls).toHaveLength(2)
  })

  it('keeps originalRunId along a chain, in ctx, in the default body and in templates', async () => {
    const first = await failed((await create({ target: call('flaky', '{{ run.originalId }}') })).id)
    const third = await retried((await retried(first.id)).id)
    expect(calls.map(({ originalRunId }) => originalRunId)).toEqual([first.id, first.id, first.id])
    expect(calls[2]).toMatchObject({ runId: third.id, input: first.id })

    const receiver = await startReceiver(400)
    onTestFinished(receiver.close)
    const outbound = { url: receiver.url }
    const sent = await failed((await create({ target: { outbound } })).id)
    const again = await retried(sent.id)
    const { headers, json } = receiver.requests[1]
    expect(headers['webhook-id']).toBe(again.id)
    expect(json.data).toMatchObject({ runId: again.id, originalRunId: sent.id })
  })

  it("keeps runNow's input, and renders a stored one anew", async () => {
    const { id } = await create({ target: call('flaky', 'old {{ activity.key }}'), key: 'k' })
    const large = { text: 'x'.repeat(100_000) }
    const [supplied, stored] = [await failed(id, { input: large, idempotencyKey: 'a' }), await failed(id)]
    await s.update(id, { target: call('flaky', 'new {{ activity.key }}') })
    for (const [run, input] of [
      [supplied, large],
      [stored, 'new k'],
    ]) {
      const second = await retried(run.id)
      expect([second.input, (await retried(second.id)).input]).toEqual([input, input])
    }
  })

  it('keeps the trigger event', async () => {
    const { id } = await create({ schedule: { onEvent: { source: 'shop' } } })
    await s.must('publishEvent', {
      input: { projectCode: 'default', source: 'shop', sourceEventId: '1', payload: { n: 7 } },
    })
    await s.idle()
    const [run] = await s.runs(id, 'id triggerEvent { id }')
    isDown = false
    expect(await s.retryRuns({ scheduledActivityId: id })).toMatchObject({ count: 1 })
    await s.idle()
    expect((await s.runs(id, 'output triggerEvent { id }'))[1]).toEqual({
      output: { n: 7 },
      triggerEvent: run.triggerEvent,
    })
  })

  it('waits its turn under SKIP, and works while the activity is disabled', async () => {
    await s.must('registerAction', { input: { code: 'remote' } })
    const { id } = await create({ target: call('remote'), enabled: false })
    const cancelled = await s.cancel((await s.runNow(id)).id)
    const ahead = await s.runNow(id)
    expect(await s.retry(cancelled.id)).toMatchObject({ status: 'QUEUED', reason: 'OVERLAP' })
    await s.cancel(ahead.id)
    expect(brief(await runsOf(id))).toEqual(['CANCELLED', 'CANCELLED', 'QUEUED'])
    expect(refusalOf(await s.retryRun((await runsOf(id))[2].id))).toMatch(/^CONFLICT The run is still QUEUED/)
    await s.cancelRuns({})
  })

  it('refuses what succeeded, what is deleted and what is not there', async () => {
    const done = await failed((await create({ target: call('ok') })).id)
    expect(refusalOf(await s.retryRun(done.id))).toMatch(/^CONFLICT The run succeeded/)
    const { id } = await create()
    const run = await failed(id)
    await s.must('delete', { id })
    expect(refusalOf(await s.retryRun(run.id))).toMatch(/^CONFLICT Its activity was deleted/)
    expect(await s.retryRuns({ scheduledActivityId: id })).toMatchObject({ count: 0, cursor: null })
    expect(refusalOf(await s.retryRun(id))).toMatch(/^NOT_FOUND/)
    expect(refusalOf(await s.retryRun('junk'))).toMatch(/^INVALID/)
  })
})

describe('retry and backfill', () => {
  async function skipped() {
    isDown = false
    const { id, nextRunAt } = await create({ schedule: HOURLY })
    await s.must('skip', { id, at: nextRunAt })
    await nextHour()
    const backfill = () => s.must('backfill', { id, from: nextRunAt, to: nextRunAt })
    return { id, backfill, run: (await runsOf(id))[0] }
  }

  it('take a retried occurrence as covered', async () => {
    const { run, backfill } = await skipped()
    await retried(run.id)
    expect(await backfill()).toMatchObject({ queued: 0, deduplicated: 1 })
  })

  it('take a backfilled occurrence as covered', async () => {
    const { id, run, backfill } = await skipped()
    await backfill()
    expect(await s.retryRun(run.id)).toMatchObject({ deduplicated: true, run: { cause: 'BACKFILL' } })
    expect(await s.retryRuns({ scheduledActivityId: id, statuses: ['SKIPPED'] })).toMatchObject({
      count: 0,
      refused: 0,
    })
  })

  it('carry out an occurrence once when they race', async () => {
    const { id, run, backfill } = await skipped()
    await Promise.all([s.retryRun(run.id), backfill(), s.retryRuns({ scheduledActivityId: id, statuses: ['SKIPPED'] })])
    await s.idle()
    expect(calls).toHaveLength(1)
  })

  it('carry out once an occurrence that has several rejected records', async () => {
    const nodePath = '/projects/archived'
    await s.must('saveNode', { input: { path: nodePath } })
    const { id, nextRunAt } = await create({ schedule: HOURLY, nodePath })
    await s.must('saveNode', { input: { path: nodePath, state: 'ARCHIVED' } })
    await nextHour()
    await s.must('backfill', { id, from: nextRunAt, to: nextRunAt })
    await s.retry((await runsOf(id))[0].id)
    await s.must('saveNode', { input: { path: nodePath, state: 'READY' } })
    expect(await s.retryRuns({ scheduledActivityId: id, statuses: ['REJECTED'] })).toMatchObject({ count: 1 })
    await s.idle()
    const runs = await runsOf(id)
    expect(brief(runs)).toEqual([...Array(3).fill('REJECTED/NODE_ARCHIVED'), 'FAILED'])
    expect(await s.retryRun(runs[2].id)).toMatchObject({ deduplicated: true, run: { id: runs[3].id } })
  })

  it("do not take a manual run's retry for the occurrence of its instant", async () => {
    const { id, run, backfill } = await skipped()
    isDown = true
    await retried((await failed(id)).id)
    expect(await s.explain(id, Date.parse(run.scheduledAt))).toMatchObject({ verdict: 'SKIPPED' })
    expect(await backfill()).toMatchObject({ queued: 1 })
  })

  it('leave a record of several missed occurrences to backfill', async () => {
    const { id } = await create({ schedule: HOURLY })
    await s.advance(5 * HOUR + 30 * MINUTE)
    const [missed] = await runsOf(id)
    expect(refusalOf(await s.retryRun(missed.id))).toMatch(
      /^CONFLICT The record stands for 4 occurrences .* Backfill from/,
    )
    expect(await s.retryRuns({ scheduledActivityId: id, statuses: ['SKIPPED'] })).toMatchObject({
      count: 0,
      refused: 1,
    })
  })

  it('retry as one the failed run that a calendar made of several', async () => {
    await s.setTime((Math.floor(s.clock.now() / DAY) + 1) * DAY + MINUTE)
    await s.must('saveCalendar', { input: { code: 'night', crons: ['* 1-2 * * *'] } })
    const { id } = await create({ schedule: { cron: '30 1,2 * * *' }, calendars: [{ code: 'night', defer: true }] })
    for (const minutes of [89, 60, 30]) await s.advance(minutes * MINUTE)
    const [run] = await runsOf(id)
    expect(await retried(run.id)).toMatchObject({ status: 'FAILED', occurrenceCount: 2, scheduledAt: run.scheduledAt })
  })
})

describe('members and agents', () => {
  it('reach only the runs and activities that they see', async () => {
    const [ann, bob] = [await member('ann'), await member('bob')]
    const { id } = await ann.create({ schedule: NEW_YEAR, target: call('flaky') })
    const run = await failed(id)
    expect(refusalOf(await bob.retryRun(run.id))).toMatch(/^NOT_FOUND/)
    for (const filter of [{}, { scheduledActivityId: id }])
      expect(await bob.retryRuns(filter)).toMatchObject({ count: 0 })
    expect(await bob.setEnabledMany({}, false)).toMatchObject({ count: 0 })
    expect(await ann.retryRuns({})).toMatchObject({ count: 1, cursor: null })
    expect(await ann.setEnabledMany({}, false)).toMatchObject({ count: 1 })
    const { auditLog } = await ann.gql('{ auditLog(first: 2) { nodes { operation changes } } }')
    expect(auditLog.nodes).toMatchObject([
      { operation: 'setEnabledMany', changes: { count: 1, enabled: false } },
      { operation: 'retryRuns', changes: { count: 1, filter: {} } },
    ])
  })

  it('cannot have their old input run as somebody else', async () => {
    const cy = await member('cy')
    const { id } = await cy.create({ schedule: NEW_YEAR, target: call('flaky') })
    const run = await failed(id, { input: 'mine' })
    await s.update(id, { runAs: 'admin' })
    expect(refusalOf(await cy.retryRun(run.id))).toMatch(/^FORBIDDEN/)
    expect(await cy.retryRuns({})).toMatchObject({ count: 0, refused: 1 })
  })

  it("wait for the user's answer to an agent's retry", async () => {
    const dee = await member('dee')
    const { agent } = (await dee.gql('mutation { createAgent(name: "a") { agent { id } } }')).createAgent
    const { secret } = await dee.must('createToken', { input: { agentId: agent.id } })
    const { scheduledActivity } = await s.must(
      'create',
      { input: { schedule: NEW_YEAR, target: call('flaky') } },
      secret,
    )
    const [run, other] = [await failed(scheduledActivity.id), await failed(scheduledActivity.id)]
    const asAgent = retryingOn(s, secret)
    const asked = await asAgent.retryRun(run.id)
    expect(asked).toMatchObject({ run: null, confirmation: { operation: 'RETRY', retryOf: { id: run.id } } })
    expect(await asAgent.retryRun(run.id)).toEqual(asked)
    expect((await asAgent.retryRun(other.id)).confirmation.id).not.toBe(asked.confirmation.id)
    expect(refusalOf(await asAgent.retryRuns({}))).toMatch(/^FORBIDDEN/)
    expect(await runsOf(scheduledActivity.id)).toHaveLength(2)
    const text = 'mutation ($id: ID!) { answerConfirmation(id: $id, approve: true) { run { retryOf { id } } } }'
    expect(await dee.gql(text, { id: asked.confirmation.id })).toEqual({
      answerConfirmation: { run: { retryOf: { id: run.id } } },
    })
    expect(await asAgent.retryRun(run.id)).toMatchObject({ deduplicated: true, confirmation: null })
  })

  it('leave what is over a quota for a later call, and disable nothing', async () => {
    const eve = await member('eve')
    const { id } = await eve.create({ schedule: NEW_YEAR, target: call('flaky') })
    for (let count = 0; count < 13; count++) await failed(id)
    const setLimit = (limit) =>
      s.gql(
        `mutation { setQuota(input: {username: "eve", kind: DAILY_FIRES, limit: ${limit}}) { userErrors { code } } }`,
      )
    await setLimit(15)
    isDown = false
    const calls = await allCalls((place) => eve.retryRuns({}, place))
    expect([totalOf(calls), totalOf(calls, 'refused')]).toEqual([2, 11])
    expect(calls.at(-1).message).toContain('DAILY_FIRES')
    expect(await s.activity(id, 'enabled lastRun { cause }')).toEqual({ enabled: true, lastRun: { cause: 'RETRY' } })
    await setLimit(100)
    expect(totalOf(await allCalls((place) => eve.retryRuns({}, place)))).toBe(11)
  })
})

describe('many', () => {
  const COUNT = 1050
  const underNodePath = '/projects/many'
  const count = async (filter) =>
    (
      await s.gql('query ($filter: RunFilter) { runs(filter: $filter) { totalCount } }', {
        filter: { underNodePath, ...filter },
      })
    ).runs.totalCount

  it('are retried once each across calls, though the retries fail meanwhile', async () => {
    await s.must('saveNode', { input: { path: underNodePath } })
    const activities = Array.from({ length: COUNT }, (_, n) => ({
      key: `k${n}`,
      nodePath: underNodePath,
      schedule: HOURLY,
      target: call('flaky'),
    }))
    for (const part of [activities.slice(0, 1000), activities.slice(1000)]) await s.apply(part)
    await nextHour()
    const filter = { underNodePath }
    expect(totalOf(await allCalls((place) => s.retryRuns(filter, { ...place, dryRun: true })))).toBe(COUNT)
    expect(await count({ cause: 'RETRY' })).toBe(0)
    const payloads = await allCalls((place) => s.retryRuns(filter, place), s.idle)
    await s.idle()
    expect(payloads.length).toBeGreaterThan(1)
    expect([totalOf(payloads), calls.length]).toEqual([COUNT, 2 * COUNT])
    expect(
      await Promise.all([{ retried: true }, { retried: false }, { retried: false, cause: 'RETRY' }].map(count)),
    ).toEqual([COUNT, COUNT, COUNT])

    await s.must('saveNode', { input: { path: underNodePath, state: 'PAUSED' } })
    await allCalls((place) => s.retryRuns(filter, place))
    expect(totalOf(await allCalls((place) => s.cancelRuns(filter, { ...place, dryRun: true })))).toBe(COUNT)
    expect(totalOf(await allCalls((place) => s.cancelRuns(filter, place)))).toBe(COUNT)
    expect(await count({ statuses: ['CANCELLED'] })).toBe(COUNT)
    expect(totalOf(await allCalls((place) => s.setEnabledMany(filter, false, place)))).toBe(COUNT)
  })

  it('with large definitions are taken a few at a time', async () => {
    const target = call('ok', 'x'.repeat(250_000))
    for (let part = 0; part < 3; part++)
      await s.apply(Array.from({ length: 24 }, (_, n) => ({ key: `large-${part}-${n}`, schedule: NEW_YEAR, target })))
    const counts = (await allCalls((place) => s.setEnabledMany({ search: 'large-' }, false, place))).map(
      ({ count }) => count,
    )
    expect(counts[0]).toBeLessThanOrEqual(32)
    expect(counts.reduce((a, b) => a + b)).toBe(72)
  })

  it('of one activity run oldest first', async () => {
    const { id } = await create({ schedule: HOURLY })
    for (let count = 0; count < 4; count++) await nextHour()
    const times = calls.splice(0).map(({ scheduledAt }) => scheduledAt)
    await allCalls((place) => s.retryRuns({ scheduledActivityId: id, scheduledFrom: times[1] }, place))
    await s.idle()
    expect(calls.map(({ scheduledAt }) => scheduledAt)).toEqual(times.slice(1))
  })

  it('are paused without shortening a pause, and resumed without the exhausted', async () => {
    const named = (name, more?) => create({ name: `batch ${name}`, ...more })
    const ids = [
      await named('a'),
      await named('b'),
      await named('c'),
      await named('d', { schedule: { runAt: iso(s.clock.now()) } }),
    ].map(({ id }) => id)
    await s.idle()
    await s.setEnabled(ids[1], false, { note: 'For good' })
    await s.setEnabled(ids[2], false, { until: iso(s.clock.now() + MINUTE) })
    const [filter, until] = [{ search: 'BATCH' }, iso(s.clock.now() + HOUR)]
    const states = () =>
      Promise.all(
        ids.map(async (id) => Object.values(await s.activity(id, 'disabledReason disabledUntil disabledNote'))),
      )
    const paused = await allCalls((place) => s.setEnabledMany(filter, false, { until, note: 'Outage', ...place }))
    expect(totalOf(paused)).toBe(2)
    expect(await states()).toEqual([
      ['BY_USER', until, 'Outage'],
      ['BY_USER', null, 'For good'],
      ['BY_USER', until, 'Outage'],
      ['EXHAUSTED', null, null],
    ])
    expect(totalOf(await allCalls((place) => s.setEnabledMany(filter, true, place)))).toBe(3)
    expect((await states()).map(([reason]) => reason)).toEqual([null, null, null, 'EXHAUSTED'])
  })

  it('are refused for a status that cannot be meant, a blank, a foreign cursor or a time that has passed', async () => {
    expect(refusalOf(await s.retryRuns({ statuses: ['SUCCEEDED'] }))).toMatch(
      /^INVALID A run that is SUCCEEDED cannot be retried/,
    )
    expect(refusalOf(await s.cancelRuns({ statuses: ['FAILED'] }))).toMatch(
      /^INVALID A run that is FAILED cannot be cancelled/,
    )
    for (const blank of [
      await s.retryRuns({ underNodePath: '' }),
      await s.cancelRuns({ scheduledActivityId: '' }),
      await s.setEnabledMany({ search: ' ' }, false),
    ])
      expect(refusalOf(blank)).toMatch(/^INVALID It is blank/)
    expect(refusalOf(await s.retryRuns({}, { after: 'junk' }))).toMatch(/^INVALID/)
    expect(refusalOf(await s.setEnabledMany({}, false, { until: iso(0) }))).toMatch(/^INVALID .* has passed/)
  })
})
