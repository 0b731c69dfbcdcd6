import { expect, it } from 'vitest'
import { pagerDutyBody } from '../../src/targets/outbound/formats/pagerduty.js'
import { slackBody } from '../../src/targets/outbound/formats/slack.js'
import { call } from '../support/scheduler.js'
import { HOURLY, startAlerting } from './alerting.js'
import { ROUTING_KEY } from './receivers.js'

// These are only saved. Nothing is sent to them.
const SLACK = 'https://hooks.slack.com/services/T0/B0/X'
const PAGERDUTY = 'https://events.pagerduty.com/v2/enqueue'
const ELSEWHERE = 'https://example.com/hook'

const refusalOf = ({ userErrors }) => userErrors.map(({ field, message }) => `${field.join('.')}: ${message}`).join()

it('refuses a format that does not fit its URL or key, with the cure, and never reads a key back', async () => {
  const s = await startAlerting()
  const save = async (input) => refusalOf(await s.tries.saveEndpoint({ input: { code: 'e', ...input } }))
  const pager = { format: 'PAGERDUTY', url: PAGERDUTY, routingKey: ROUTING_KEY }
  for (const [input, said] of [
    [{ url: 'mailto:ops@example.com' }, /^input.format: .* Give EMAIL/],
    [{ url: ELSEWHERE, format: 'EMAIL' }, /^input.url: .*mailto:/],
    [{ url: 'mailto:ops', format: 'EMAIL' }, /not a list of e-mail addresses/],
    [{ url: 'mailto:a@example.com?subject=Hi', format: 'EMAIL' }, /no subject/],
    [{ url: 'mailto:a@example.com%0D%0ABcc:b@example.com', format: 'EMAIL' }, /not a list/],
    [{ url: 'mailto:a@example.com', format: 'EMAIL', headers: { a: 'b' } }, /^input.headers/],
    [{ ...pager, url: SLACK }, /Give SLACK/],
    [{ url: PAGERDUTY, format: 'SLACK' }, /Give PAGERDUTY/],
    [{ ...pager, url: 'https://events.pagerduty.com/generic/2010-04-15/create_event.json' }, /v2\/enqueue/],
    [{ ...pager, routingKey: null }, /^input.routingKey: .*needs a routing key/],
    [{ ...pager, routingKey: 'short' }, /32 characters, and this has 5/],
    [{ ...pager, routingKey: '{{ secrets.NONE }}' }, /^input.routingKey: .*PUNCTUAL_SECRET_NONE/],
    [{ url: SLACK, format: 'SLACK', routingKey: ROUTING_KEY }, /no use for a routing key/],
  ])
    expect.soft(await save(input)).toMatch(said)

  expect(await save(pager)).toBe('')
  const read = () => s.gql('{ endpoints { format definition } auditLog { nodes { changes } } }')
  expect(JSON.stringify(await read())).not.toContain(ROUTING_KEY)
  expect(await save((await read()).endpoints[0].definition)).toBe('')
  expect(s.app.configCache.endpoints.get('e').routingKey).toBe(ROUTING_KEY)
  expect(await save({ url: ELSEWHERE })).toMatch(/needs a routing key/)
  expect(await save({ format: 'EMAIL' })).toMatch(/mailto:/)
})

it('takes for alertTo only endpoints that exist, admit the user and would take an alert', async () => {
  const s = await startAlerting()
  const [mia, tom] = [await s.member('mia', ['web']), await s.member('tom', ['web'])]
  await s.endpoint({ code: 'open', url: ELSEWHERE, groups: ['web'] })
  await s.endpoint({ code: 'closed', url: ELSEWHERE })
  await s.endpoint({ code: 'picky', url: ELSEWHERE, events: ['order.paid'] })
  await s.endpoint({ code: 'plain', url: SLACK })
  await s.endpoint({ code: 'mail', url: 'mailto:ops@example.com', format: 'EMAIL', groups: ['web'] })
  const base = { schedule: HOURLY, target: call('job'), ownedBy: 'web' }
  const create = async (more, token?) => refusalOf(await s.tries.create({ input: { ...base, ...more } }, token))
  expect(await create({ alertTo: ['open', 'none'] })).toBe('input.alertTo.1: There is no endpoint "none".')
  expect(await create({ alertTo: ['closed'] }, mia)).toMatch(/There is no endpoint/)
  expect(await create({ alertTo: ['closed'], runAs: 'mia' })).toMatch(/runs as mia, whom the endpoint "closed"/)
  expect(await create({ alertTo: ['picky'] })).toMatch(/adds alert.opened and alert.resolved/)
  expect(await create({ alertTo: ['plain'] })).toMatch(/saves it with SLACK/)
  const notify = [{ on: ['FAILED'], endpoint: 'plain' }]
  expect(await create({ notify })).toMatch(/^input.notify.0.endpoint: .* saves it with SLACK/)
  expect(await create({ target: { outbound: { endpoint: 'mail' } } })).toMatch(/sends e-mail/)
  const saveNode = (alertTo) => s.tries.saveNode({ input: { path: '/projects/default', alertTo } })
  expect(refusalOf(await saveNode(['none']))).toBe('input.alertTo.0: There is no endpoint "none".')

  const input = { ...base, alertTo: ['open'], succeedWithin: '10m' }
  const { id, definition, attributesJson } = (await s.must('create', { input }, mia)).scheduledActivity
  expect(definition).toMatchObject({ alertTo: ['open'], succeedWithin: 'PT10M' })
  expect(JSON.parse(attributesJson)).toMatchObject({ alert_to: ['open'], succeed_within: 'PT10M' })
  expect(refusalOf(await s.tries.update({ id, input: { alertTo: [] } }, tom))).toMatch(/only that user or an admin/)
  expect((await s.gql('{ endpoints { url } }', {}, mia)).endpoints[0].url).toBe('mailto:')
})

it('refuses a succeedWithin that cannot be met', async () => {
  const s = await startAlerting()
  const steps = [
    { id: 'a', target: { sleep: '10m' } },
    { id: 'b', target: { sleep: '15m' }, needs: [] },
    { id: 'c', target: { sleep: '5m' }, needs: ['a', 'b'] },
  ]
  await s.must('publishWorkflow', { input: { code: 'naps', steps } })
  const create = async (more) =>
    refusalOf(await s.tries.create({ input: { schedule: HOURLY, target: call('job'), ...more } }))
  const naps = { workflow: { code: 'naps' } }
  expect(await create({ succeedWithin: '0s' })).toMatch(/^input.succeedWithin/)
  expect(await create({ succeedWithin: '5m', jitter: '5m' })).toMatch(/jitter .* Give more than 5 minutes/)
  expect(await create({ succeedWithin: '20m', target: naps })).toMatch(/sleeps for 20 minutes/)
  expect(await create({ succeedWithin: '21m', target: naps })).toBe('')
})

it("keeps any text within Slack's and PagerDuty's lengths, whole characters and no markup", () => {
  const pieces = ['&', '<', '>', '<!here>', '@all ', '😀', '\n', 'x', '&lt;']
  let seed = 1
  const next = (most) => (seed = (seed * 48_271) % 2_147_483_647) % most
  const text = (length) => Array.from({ length: next(length) }, () => pieces[next(pieces.length)]).join('')
  for (let round = 0; round < 200; round++) {
    const message = { title: `"${text(500)}"`, text: text(2500), tone: 'trouble', link: ELSEWHERE, at: 0 }
    const [slack, { summary }] = [slackBody(message).text, pagerDutyBody(message, '').payload]
    expect(slack.length).toBeLessThanOrEqual(4000)
    expect(slack).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)|(?<![a-z])@all|\p{Surrogate}/u)
    expect(slack.endsWith(`\n${ELSEWHERE}`)).toBe(true)
    expect(summary).toMatch(/^[^\n\p{Surrogate}]+$/u)
    expect(summary.length).toBeLessThanOrEqual(1024)
  }
})
