import { Webhook } from 'standardwebhooks'
import { expect, it, onTestFinished, vi } from 'vitest'
import { freshDatabase } from '../support/database.js'
import { call, DAY, HOUR, iso, MINUTE, onPostgres, SECOND } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { HOURLY, NEVER, PUBLIC_URL, startAlerting } from './alerting.js'
import { ROUTING_KEY, startHook, startMailServer, startPagerDuty, startSlack } from './receivers.js'

const typesAt = ({ requests }) => requests.map(({ json }) => json.type)
const undelivered = async (s) =>
  (await s.notifications()).filter(({ title }) => title.includes('could not be delivered'))
const failing = (count, more) =>
  Array.from({ length: count }, (_, at) => ({
    key: `a${at}`,
    schedule: HOURLY,
    target: call('job'),
    notify: [],
    ...more,
  }))

it('sends a signed opening and resolving, free of charge, to the endpoints of the activity and the nodes above, once each', async () => {
  const s = await startAlerting()
  const [own, above, aside] = [await startHook(), await startHook(), await startHook()]
  const { saveEndpoint } = await s.gql(
    'mutation ($url: String) { saveEndpoint(input: { code: "own", url: $url, price: 5 }) { secret } }',
    { url: own.url },
  )
  await s.endpoint({ code: 'above', url: above.url })
  await s.endpoint({ code: 'aside', url: aside.url })
  const nodePath = '/projects/web/environments/live'
  await s.must('saveNode', { input: { path: nodePath, alertTo: ['own'] } })
  await s.must('saveNode', { input: { path: '/projects/web', alertTo: ['above'] } })
  await s.must('saveNode', { input: { path: '/projects/default', alertTo: ['aside'] } })
  const { id } = await s.createJob({ key: 'report', nodePath, alertTo: ['own'] })
  const run = await s.runJob(id, 'No.')
  await s.runJob(id, 'No.')
  // Whoever heard of the opening hears of the end, and nobody else.
  await s.must('saveNode', { input: { path: '/projects/web', alertTo: ['aside'] } })
  await s.advance(MINUTE)
  await s.runJob(id)

  const [alert] = await s.alerts()
  const data = { alertId: alert.id, kind: 'FAILING', activityId: id, key: 'report', name: 'Report', nodePath }
  const rest = { runId: run.id, message: alert.message, openedAt: iso(START) }
  expect(own.requests.map(({ json }) => json)).toEqual([
    {
      type: 'alert.opened',
      timestamp: iso(START),
      data: { ...data, ...rest, url: `${PUBLIC_URL}/runs/${run.id}`, resolvedAt: null },
    },
    {
      type: 'alert.resolved',
      timestamp: iso(START + MINUTE),
      data: { ...data, ...rest, url: `${PUBLIC_URL}/activities/${id}`, resolvedAt: iso(START + MINUTE) },
    },
  ])
  for (const { headers, body } of own.requests) {
    const at = new Date(headers['webhook-timestamp'] * 1000)
    expect(headers['webhook-signature']).toBe(new Webhook(saveEndpoint.secret).sign(headers['webhook-id'], at, body))
  }
  expect(new Set(own.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(2)
  expect([typesAt(above), typesAt(aside)]).toEqual([['alert.opened', 'alert.resolved'], []])
  expect((await s.gql('{ users { nodes { walletBalance } } }')).users.nodes[0].walletBalance).toBe(0)
})

it("keeps an activity's messages in order through a receiver's outage and a restart", async () => {
  const database = await freshDatabase()
  onTestFinished(() => database.drop())
  const hook = await startHook({ status: 429, headers: { 'retry-after': '30' } })
  const first = await startAlerting({ database })
  await first.endpoint({ code: 'hook', url: hook.url })
  const { id } = await first.createJob({ alertTo: ['hook'] })
  for (const error of ['No.', null, 'No.']) await first.runJob(id, error)
  await first.advance(29 * SECOND)
  expect(typesAt(hook)).toEqual(['alert.opened'])
  expect(await first.metric('alert_deliveries_waiting')).toBe(3)
  hook.answer('hang')
  await first.settle(SECOND)
  await hook.received(2)
  await first.app.engine.stop(0)
  await first.stop()

  hook.answer(200)
  const second = await startAlerting({ database, now: START + MINUTE })
  await second.idle()
  const [a, b] = (await second.alerts()).map((alert) => alert.id)
  expect(hook.requests.map(({ headers }) => headers['webhook-id'])).toEqual([a, a, a, `${a}_resolved`, b])
  expect(await second.metric('alert_deliveries_waiting')).toBe(0)
})

it('retries for a day, and then tells the admins, the log and the metrics; at once if the receiver refuses', async () => {
  const s = await startAlerting()
  const [down, gone] = [await startHook(503), await startHook({ status: 404, body: 'no_service' })]
  await s.endpoint({ code: 'down', url: down.url })
  await s.endpoint({ code: 'gone', url: gone.url, groups: ['*'] })
  const mia = await s.member('mia')
  const { id } = await s.createJob({ alertTo: ['down', 'gone'] })
  await s.runJob(id, 'No.')
  expect(await undelivered(s)).toEqual([
    {
      title: 'A message could not be delivered to the endpoint "gone"',
      message: expect.stringContaining('404: no_service'),
    },
  ])
  await s.advance(DAY - 10 * MINUTE)
  expect(s.logs.filter((line) => line.includes('will be retried for a day'))).toHaveLength(1)
  expect(await undelivered(s)).toHaveLength(1)
  await s.advance(10 * MINUTE)
  await s.advance(HOUR)
  expect([down.requests.length, gone.requests.length]).toEqual([3, 1])

  const input = { schedule: NEVER, target: call('job'), notify: [{ on: ['SUCCEEDED'], endpoint: 'gone' }] }
  await s.runJob((await s.must('create', { input }, mia)).scheduledActivity.id)
  expect((await undelivered(s)).map(({ message }) => message)).toEqual(
    ['"Report" is failing', '"Report" is failing', 'succeeded'].map((said) => expect.stringContaining(said)),
  )
  expect(await s.notifications(mia)).toEqual([])
  expect(s.logs.filter((line) => line.includes('could not be delivered'))).toHaveLength(3)
  expect(await s.metric('alerts_undelivered_total')).toBe(3)
})

it('tells the admins ten times an hour at most, also of an endpoint that is disabled or no longer admits the user', async () => {
  const s = await startAlerting()
  const hook = await startHook()
  for (const code of ['off', 'closed']) await s.endpoint({ code, url: hook.url, groups: ['*'] })
  await s.apply(failing(12, { alertTo: ['off'] }))
  await s.must('create', { input: failing(1, { alertTo: ['closed'] })[0] }, await s.member('mia'))
  await s.endpoint({ code: 'off', enabled: false })
  await s.endpoint({ code: 'closed', groups: [] })
  s.job.error = 'No.'
  await s.advance(HOUR)
  const told = await undelivered(s)
  expect(told.filter(({ message }) => message.includes('"off" is disabled'))).toHaveLength(10)
  expect(told.filter(({ message }) => message.includes('no longer admits mia'))).toHaveLength(1)
  expect([await s.metric('alerts_undelivered_total'), hook.requests]).toEqual([13, []])
})

it("holds a flood back to an endpoint's ratePerMinute, and without one to what Slack and PagerDuty take", async () => {
  const s = await startAlerting()
  const [hook, slack, pagerDuty] = [await startHook(), await startSlack(s.clock), await startPagerDuty(s.clock)]
  await s.endpoint({ code: 'hook', url: hook.url, ratePerMinute: 50 })
  await s.endpoint({ code: 'slack', url: slack.url, format: 'SLACK' })
  await s.endpoint({ code: 'pager', url: pagerDuty.url, format: 'PAGERDUTY', routingKey: ROUTING_KEY })
  await s.apply(failing(125, { alertTo: ['hook', 'slack', 'pager'] }))
  const counts = () => [hook, slack, pagerDuty].map(({ requests }) => requests.length)
  s.job.error = 'No.'
  await s.advance(HOUR)
  expect(counts()).toEqual([50, 5, 120])
  await s.advance(5 * SECOND)
  expect(counts()).toEqual([50, 10, 120])
  await s.advance(55 * SECOND)
  expect(counts()).toEqual([100, 15, 125])
  expect([slack.messages.length, pagerDuty.incidents.size]).toEqual([15, 125])
})

it('words alerts and notify rules for Slack, PagerDuty and e-mail, where a name stays text', async () => {
  const mail = await startMailServer()
  const s = await startAlerting({ settings: { mail: mail.settings } })
  const [slack, pagerDuty] = [await startSlack(s.clock), await startPagerDuty(s.clock)]
  vi.stubEnv('PUNCTUAL_SECRET_SLACK', slack.url)
  vi.stubEnv('PUNCTUAL_SECRET_PAGER', ROUTING_KEY)
  await s.endpoint({ code: 'slack', url: '{{ secrets.SLACK }}', format: 'SLACK' })
  await s.endpoint({ code: 'pager', url: pagerDuty.url, format: 'PAGERDUTY', routingKey: '{{ secrets.PAGER }}' })
  await s.endpoint({ code: 'mail', url: 'mailto:ops@example.com, zo%65.b@example.com', format: 'EMAIL' })
  const alertTo = ['slack', 'pager', 'mail']
  const { id } = await s.createJob({ name: '<!channel> @here & Zoë\r\nBcc: spy@example.com', alertTo })
  const label = '"<!channel> @here & Zoë Bcc: spy@example.com"'
  const run = await s.runJob(id, 'Got <@U123> and {{ secrets.PAGER }}.')
  const [alert] = await s.alerts()
  const link = `${PUBLIC_URL}/runs/${run.id}`
  expect(slack.messages).toEqual([`🔴 ${label} is failing\n${alert.message}\n${link}`])
  expect(pagerDuty.incidents.get(alert.id)).toMatchObject({
    payload: { summary: `${label} is failing: ${alert.message}`, severity: 'error', source: '/projects/default' },
    links: [{ href: link }],
  })
  await s.advance(5 * MINUTE)
  await s.runJob(id)
  expect(slack.messages[1]).toBe(
    `✅ Resolved: ${label} has succeeded again\nThe FAILING alert was open for 5 minutes.\n${PUBLIC_URL}/activities/${id}`,
  )
  expect([pagerDuty.incidents.size, slack.mentions]).toEqual([0, []])
  const recipients = ['ops@example.com', 'zoe.b@example.com']
  expect(mail.mails).toMatchObject([
    {
      recipients,
      from: { address: 'punctual@example.com' },
      subject: `[Punctual] ${label} is failing`,
      text: expect.stringContaining(`${alert.message}\n\n${link}`),
    },
    { recipients, subject: expect.stringContaining('Resolved'), inReplyTo: mail.mails[0].messageId },
  ])
  expect(mail.mails[0].headers.map(({ key }) => key)).not.toContain('bcc')

  const notify = alertTo.map((endpoint) => ({ on: ['FAILED'], endpoint }))
  const told = await s.runJob((await s.createJob({ notify })).id, '&'.repeat(4000))
  expect(slack.messages[2]).toMatch(new RegExp(`^🔴 "Report" failed\n&+…\n${PUBLIC_URL}/runs/${told.id}$`))
  expect([...pagerDuty.incidents.values()]).toMatchObject([{ payload: { custom_details: { runId: told.id } } }])
  expect(mail.mails[2].subject).toBe('[Punctual] "Report" failed')
  expect(await undelivered(s)).toEqual([])
})

it('retries a mail that the server puts off, and gives up one that it refuses', async () => {
  const mail = await startMailServer()
  const s = await startAlerting({ settings: { mail: mail.settings } })
  mail.refusals.set('busy@example.com', 451).set('gone@example.com', 550)
  for (const code of ['busy', 'gone']) await s.endpoint({ code, url: `mailto:${code}@example.com`, format: 'EMAIL' })
  await s.runJob((await s.createJob({ alertTo: ['busy', 'gone'] })).id, 'No.')
  mail.refusals.clear()
  await s.advance(SECOND)
  expect(mail.mails).toMatchObject([{ recipients: ['busy@example.com'] }])
  expect(await undelivered(s)).toMatchObject([{ message: expect.stringContaining('550 Not here') }])
})

it('keeps a mail for a server that has the mail settings', async () => {
  const database = await freshDatabase()
  onTestFinished(() => database.drop())
  const first = await startAlerting({ database })
  await first.endpoint({ code: 'mail', url: 'mailto:ops@example.com', format: 'EMAIL' })
  await first.runJob((await first.createJob({ alertTo: ['mail'] })).id, 'No.')
  expect(first.logs.filter((line) => line.includes('Set PUNCTUAL_SMTP_URL'))).toHaveLength(1)
  await first.stop()

  const mail = await startMailServer()
  const second = await startAlerting({ database, now: START + MINUTE, settings: { mail: mail.settings } })
  await second.idle()
  expect(mail.mails).toMatchObject([{ recipients: ['ops@example.com'] }])
  expect(await undelivered(second)).toEqual([])
})

it('does not show the recipients that a secret holds when the mail server refuses one', async () => {
  vi.stubEnv('PUNCTUAL_SECRET_ON_CALL', 'mailto:ops@example.com,5550100@sms.example.com')
  onTestFinished(() => vi.unstubAllEnvs())
  const mail = await startMailServer()
  const s = await startAlerting({ settings: { mail: mail.settings } })
  mail.refusals.set('5550100@sms.example.com', 550)
  await s.endpoint({ code: 'mail', url: '{{ secrets.ON_CALL }}', format: 'EMAIL' })
  expect((await s.testEndpoint('mail')).userErrors[0].message).toMatch(/refused these recipients: \*\*\*\.$/)
})

it('keeps an endpoint from being deleted until it has had the all-clear of what it heard', async () => {
  const s = await startAlerting()
  let status = 200
  const hook = await startHook(() => status)
  await s.endpoint({ code: 'old', url: hook.url })
  const { id } = await s.createJob({ alertTo: ['old'] })
  await s.runJob(id, 'No.')
  await s.must('update', { id, input: { alertTo: [] } })
  const remove = async () =>
    (await s.gql('mutation { deleteEndpoint(code: "old") { userErrors { code message } } }')).deleteEndpoint.userErrors
  const inUse = [{ code: 'CONFLICT', message: expect.stringContaining('the FAILING alert of the activity "Report"') }]
  expect(await remove()).toEqual(inUse)
  status = 503
  await s.runJob(id)
  expect(await remove()).toEqual(inUse)
  status = 200
  await s.advance(SECOND)
  expect(await remove()).toEqual([])
  expect([typesAt(hook).at(-1), await undelivered(s)]).toEqual(['alert.resolved', []])
})

it("sends a sample at once, or refuses with the receiver's answer and without the key", async () => {
  const s = await startAlerting()
  const [slack, pagerDuty] = [await startSlack(s.clock), await startPagerDuty(s.clock)]
  await s.endpoint({ code: 'slack', url: slack.url, format: 'SLACK', groups: ['*'] })
  await s.endpoint({ code: 'plain', url: slack.url })
  await s.endpoint({ code: 'pager', url: pagerDuty.url, format: 'PAGERDUTY', routingKey: 'a-key-that-is-wrong' })
  await s.endpoint({ code: 'mail', url: 'mailto:ops@example.com', format: 'EMAIL' })
  expect(await s.testEndpoint('slack')).toEqual({ endpoint: { code: 'slack' }, userErrors: [] })
  expect(slack.messages).toEqual([expect.stringContaining('Test alert from Punctual')])
  const refusalOf = async (...args) => (await s.testEndpoint(...args)).userErrors[0]
  expect((await refusalOf('plain')).message).toContain('status 400: no_text')
  expect((await refusalOf('pager')).message).toContain('Invalid routing key ***')
  expect((await refusalOf('mail')).message).toContain('Set PUNCTUAL_SMTP_URL')
  expect((await refusalOf('none')).code).toBe('NOT_FOUND')
  expect((await refusalOf('slack', await s.member('mia'))).code).toBe('FORBIDDEN')
  expect([await s.alerts(), await s.notifications()]).toEqual([[], []])
})

it.runIf(onPostgres)('opens, resolves and sends each once on two servers', async () => {
  const first = await startAlerting()
  const second = await startAlerting({ database: first.database, clock: first.clock })
  const hook = await startHook()
  await first.endpoint({ code: 'hook', url: hook.url })
  await first.apply(failing(40, { alertTo: ['hook'], succeedWithin: '10m' }))
  const advance = async (ms, error) => {
    first.job.error = second.job.error = error
    await Promise.all([first.advance(ms), second.idle()])
  }
  await advance(HOUR, 'No.')
  await expect.poll(() => hook.requests.length, { timeout: 30_000 }).toBe(40)
  await advance(10 * MINUTE, 'No.')
  await expect.poll(() => hook.requests.length, { timeout: 30_000 }).toBe(80)
  await advance(50 * MINUTE, null)
  await expect.poll(() => first.metric('alerts_open{kind="FAILING"}'), { timeout: 30_000 }).toBe(0)
  await expect.poll(() => first.metric('alert_deliveries_waiting'), { timeout: 30_000 }).toBe(0)
  const heardOf = ({ id }) => hook.requests.filter(({ json }) => json.data.alertId === id).map(({ json }) => json.type)
  expect((await first.alerts()).map(heardOf)).toEqual(Array(80).fill(['alert.opened', 'alert.resolved']))
})
