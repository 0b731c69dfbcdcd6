import { expect, it } from 'vitest'
import { call, DAY, HOUR, iso, MINUTE, SECOND } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { HOURLY, NEVER, startAlerting } from './alerting.js'

const RETRY = 'mutation ($id: ID!) { retryRun(id: $id) { userErrors { message } } }'
const titlesOf = async (s) => (await s.notifications()).map(({ title }) => title)
const LONG = { startToCloseTimeout: '1d' }

it('opens FAILING once for a streak, and resolves it only with a success as late as the latest failure', async () => {
  const s = await startAlerting()
  const { id } = await s.createJob({ schedule: HOURLY })
  const events = await s.subscribe('subscription { activityEvents { type } }')
  s.job.error = 'The disk is full.'
  await s.advance(HOUR)
  await s.advance(HOUR)
  const [first, second] = await s.runs(id)
  expect(await s.alerts()).toMatchObject([
    {
      kind: 'FAILING',
      message: `The run of ${iso(START + HOUR)} failed. The disk is full.`,
      openedAt: iso(START + HOUR),
      resolvedAt: null,
      run: { id: first.id },
    },
  ])
  expect(await s.activity(id, 'openAlerts { kind }')).toEqual({ openAlerts: [{ kind: 'FAILING' }] })
  expect(await s.metric('alerts_open{kind="FAILING"}')).toBe(1)

  s.job.error = null
  await s.gql(RETRY, { id: first.id })
  await s.advance(MINUTE)
  expect(await s.states()).toEqual(['FAILING open'])
  await s.gql(RETRY, { id: second.id })
  await s.idle()
  expect(await s.alerts()).toMatchObject([{ resolvedAt: iso(START + 2 * HOUR + MINUTE) }])
  expect(await s.activity(id, 'openAlerts { kind }')).toEqual({ openAlerts: [] })
  expect(await s.metric('alerts_open{kind="FAILING"}')).toBe(0)
  const heard = (await events.until(({ type }) => type === 'ALERT_RESOLVED')).map(({ type }) => type)
  expect(heard.filter((type) => type !== 'RAN')).toEqual(['ALERT_OPENED', 'ALERT_RESOLVED'])
  expect(await titlesOf(s)).toEqual(['"Report" failed'])
})

it('opens FAILING for a rejection and for a miss with no catch-up, but not for a catch-up, a pause or a cancellation', async () => {
  const s = await startAlerting()
  await s.must('saveNode', { input: { path: '/projects/old' } })
  const rejected = await s.createJob({ schedule: HOURLY, nodePath: '/projects/old' })
  await s.must('saveNode', { input: { path: '/projects/old', state: 'ARCHIVED' } })
  const missed = await s.createJob({ schedule: HOURLY, missedRunPolicy: 'SKIP' })
  const caughtUp = await s.createJob({ schedule: HOURLY })
  const paused = await s.createJob({ schedule: { runAt: iso(START + 2.5 * HOUR - 1) }, jitter: '1000d' })
  await s.advance(2.5 * HOUR)
  await s.setEnabled(paused.id, false)
  const cancelled = await s.createJob({ target: call('hold', { obeys: true }) })
  await s.cancel((await s.runNow(cancelled.id)).id)
  await s.idle()
  expect(await s.runs(paused.id)).toMatchObject([{ reason: 'MISSED' }])
  const states = await Promise.all([rejected, missed, caughtUp, paused, cancelled].map(({ id }) => s.states(id)))
  expect(states).toEqual([['FAILING open'], ['FAILING open'], [], [], []])
  await s.advance(0.5 * HOUR)
  expect(await s.states(missed.id)).toEqual(['FAILING resolved'])
})

it('opens DISABLED until it is enabled, resolves all on a delete, and removes resolved alerts in time', async () => {
  const s = await startAlerting()
  const { id } = await s.createJob({ pauseAfterFailures: 1 })
  const forgotten = await s.createJob()
  await s.runJob(forgotten.id, 'No.')
  await s.runJob(id, 'No.')
  expect(await s.states(id)).toEqual(['FAILING open', 'DISABLED open'])
  await s.setEnabled(id, true)
  expect(await s.states(id)).toEqual(['FAILING open', 'DISABLED resolved'])
  await s.runJob(id, 'No.')
  await s.must('delete', { id })
  expect(await s.states(id)).toEqual(['FAILING resolved', 'DISABLED resolved', 'DISABLED resolved'])
  await s.advance(29 * DAY)
  expect(await s.alerts()).toHaveLength(4)
  await s.advance(2 * DAY)
  expect(await s.alerts()).toMatchObject([{ activity: { id: forgotten.id }, resolvedAt: null }])
})

it('opens OVERDUE at the deadline, cancels nothing, and resolves it when the run succeeds', async () => {
  const s = await startAlerting()
  const { id } = await s.createJob({ schedule: HOURLY, target: call('hold'), execution: LONG, succeedWithin: '10m' })
  await s.settle(HOUR)
  await s.settle(10 * MINUTE - 1)
  expect(await s.states()).toEqual([])
  await s.settle(1)
  const message = `The occurrence at ${iso(START + HOUR)} has not succeeded within 10 minutes. Its run is still running.`
  expect(await s.alerts()).toMatchObject([{ kind: 'OVERDUE', message, run: { id: s.held[0].runId } }])
  expect(await s.notifications()).toEqual([{ title: '"Report" is overdue', message }])
  expect(await s.metric('last_success')).toBeUndefined()

  // The next is skipped for overlap, and becomes overdue under the same alert.
  await s.settle(50 * MINUTE)
  await s.settle(20 * MINUTE)
  await s.release(0)
  await s.settle(SECOND)
  expect(await s.states()).toEqual(['OVERDUE resolved'])
  expect(await s.metric(`last_success_timestamp_seconds{activity_id="${id}"`)).toBe((START + 140 * MINUTE) / 1000)
})

it('counts an occurrence that was skipped for overlap or failed, unless a later one succeeds in time', async () => {
  const s = await startAlerting()
  const slow = await s.createJob({ schedule: HOURLY, target: call('hold'), execution: LONG, succeedWithin: '90m' })
  const flaky = await s.createJob({ schedule: HOURLY, succeedWithin: '90m', notify: [] })
  s.job.error = 'No.'
  await s.settle(HOUR)
  await expect.poll(() => s.states(flaky.id), { timeout: 30_000 }).toEqual(['FAILING open'])
  s.job.error = null
  await s.settle(HOUR)
  await expect.poll(() => s.states(flaky.id), { timeout: 30_000 }).toEqual(['FAILING resolved'])
  await s.setEnabled(flaky.id, false)
  await s.release(0)
  await s.settle(HOUR)
  await s.settle(30 * MINUTE - 1)
  expect(await s.states()).toEqual(['FAILING resolved'])
  await s.settle(1)
  expect(await s.alerts(slow.id)).toMatchObject([
    {
      message: expect.stringContaining(
        `${iso(START + 2 * HOUR)} has not succeeded within 1 hour 30 minutes. Its run was skipped.`,
      ),
    },
  ])
  await s.update(slow.id, { succeedWithin: null })
  expect(await s.states()).toEqual(['FAILING resolved', 'OVERDUE resolved'])
})

it('does not count what a pause, a mark or a calendar took away, and counts a deferral from its end', async () => {
  const s = await startAlerting()
  const periods = [{ from: iso(START + 0.5 * HOUR), to: iso(START + 1.5 * HOUR) }]
  await s.must('saveCalendar', { input: { code: 'freeze', periods } })
  const create = (more?) => s.createJob({ schedule: HOURLY, succeedWithin: '10m', ...more })
  await s.setEnabled((await create()).id, false)
  await s.must('skip', { id: (await create()).id, at: iso(START + HOUR) })
  await create({ calendars: [{ code: 'freeze' }] })
  const deferred = await create({ calendars: [{ code: 'freeze', defer: true }], target: call('hold'), execution: LONG })
  for (const ms of [HOUR, 30 * MINUTE, 10 * MINUTE - 1]) await s.settle(ms)
  expect(await s.states()).toEqual([])
  await s.settle(1)
  expect(await s.alerts()).toMatchObject([{ kind: 'OVERDUE', activity: { id: deferred.id } }])
})

it('says that an occurrence was overdue when no server was there for it, and that its catch-up has ended that', async () => {
  const s = await startAlerting()
  await s.createJob({ schedule: HOURLY, succeedWithin: '10m' })
  await s.advance(3.5 * HOUR)
  expect(await s.states()).toEqual(['OVERDUE resolved'])
})

it('says from the first second that no worker offers an action, opens NO_WORKER after five minutes, and resolves it with an offer', async () => {
  const s = await startAlerting()
  for (const code of ['render', 'upload']) await s.must('registerAction', { input: { code } })
  await s.must('publishWorkflow', { input: { code: 'flow', steps: [{ id: 'only', target: call('render') }] } })
  const once = { runAt: iso(START + MINUTE) }
  const direct = await s.createJob({ schedule: once, target: call('render') })
  const stepped = await s.createJob({ schedule: once, target: { workflow: { code: 'flow' } }, notify: [] })
  await s.advance(MINUTE)
  const said = 'No worker offers the action "render". Start one, or change the target.'
  expect(await s.runs(direct.id)).toMatchObject([{ status: 'QUEUED', message: said }])
  for (const { id } of [direct, stepped]) expect((await s.explain(id, START + MINUTE)).message).toContain(said)

  await s.advance(5 * MINUTE - 1)
  await s.must('claim', { actions: ['upload'] })
  expect(await s.states()).toEqual([])
  await s.advance(1)
  expect(await s.states()).toEqual(['NO_WORKER open', 'NO_WORKER open'])
  expect(await s.notifications()).toEqual([
    { title: '"Report" has no worker', message: `A run has waited since ${iso(START + MINUTE)}. ${said}` },
  ])
  await s.must('claim', { actions: ['render'], limit: 1 })
  await s.idle()
  expect(await s.states()).toEqual(['NO_WORKER resolved', 'NO_WORKER resolved'])
})

it('keeps NO_WORKER open after a change of target, until no run is left waiting', async () => {
  const s = await startAlerting()
  await s.must('registerAction', { input: { code: 'render' } })
  const { id } = await s.createJob({ target: call('render'), overlapPolicy: 'ALLOW' })
  const stuck = await s.runNow(id)
  await s.advance(5 * MINUTE)
  await s.update(id, { target: call('job') })
  await s.runJob(id)
  expect(await s.states()).toEqual(['NO_WORKER open'])
  await s.cancel(stuck.id)
  await s.runJob(id)
  expect(await s.states()).toEqual(['NO_WORKER resolved'])
})

it('takes a worker that is too busy to ask for more as offering its actions, until it falls silent', async () => {
  const s = await startAlerting({ settings: { lease: 2 * MINUTE } })
  for (const code of ['render', 'upload']) await s.must('registerAction', { input: { code } })
  const execution = { ...LONG, retryPolicy: { maximumAttempts: 1 } }
  await s.runNow((await s.createJob({ schedule: NEVER, target: call('render'), execution })).id)
  const [{ lease }] = (await s.must('claim', { actions: ['render', 'upload'] })).claimed
  const { id } = await s.createJob({ target: call('upload') })
  await s.runNow(id)
  for (let beat = 0; beat < 4; beat++) {
    await s.advance(100 * SECOND)
    await s.must('heartbeat', { lease })
  }
  expect([await s.states(id), await s.runs(id)]).toMatchObject([[], [{ status: 'QUEUED', message: null }]])
  await s.advance(4 * MINUTE)
  expect(await s.states(id)).toEqual(['NO_WORKER open'])
})

it('shows a member the alerts of its own activities alone, a page at a time', async () => {
  const s = await startAlerting()
  const mia = await s.member('mia')
  const input = { schedule: NEVER, target: call('job') }
  const hers = (await s.must('create', { input }, mia)).scheduledActivity
  const other = await s.createJob()
  for (const error of ['No.', null, 'No.']) await s.runJob(hers.id, error)
  await s.runJob(other.id, 'No.')
  expect(await s.alerts(other.id, mia)).toEqual([])
  const page = async (args) =>
    (await s.gql(`{ alerts(${args}) { totalCount nodes { id } pageInfo { endCursor } } }`, {}, mia)).alerts
  const [older, newer] = (await s.alerts(hers.id)).map(({ id }) => [{ id }])
  const first = await page('first: 1')
  expect(first).toMatchObject({ totalCount: 2, nodes: newer })
  expect((await page(`after: "${first.pageInfo.endCursor}"`)).nodes).toEqual(older)
  expect([(await page('open: true')).nodes, (await page('open: false')).nodes]).toEqual([newer, older])
  expect((await page('underNodePath: "/projects/other"')).nodes).toEqual([])
})

it("notifies an agent's user of a pending confirmation, once", async () => {
  const s = await startAlerting()
  const { agent } = (await s.gql('mutation { createAgent(name: "Helper") { agent { id } } }')).createAgent
  const { secret } = await s.must('createToken', { input: { agentId: agent.id } })
  const input = { name: 'Report', schedule: { runAt: iso(START + DAY) }, target: call('job') }
  const { id } = (await s.must('create', { input }, secret)).scheduledActivity
  for (let times = 0; times < 2; times++) await s.must('delete', { id }, secret)
  expect(await titlesOf(s)).toEqual(['The agent "Helper" asks to delete "Report"'])
})
