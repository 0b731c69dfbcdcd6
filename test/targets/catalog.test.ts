import { afterAll, expect, it } from 'vitest'
import { startTestServer } from '../support/server.js'
import { refusalOf, schedulingOn } from './scheduling.js'

const server = await startTestServer()
afterAll(() => server.close())
const admin = schedulingOn(server)
const url = 'https://example.invalid/hook'

it('saves a calendar, keeps what is absent and resets what is null', async () => {
  const periods = [{ from: '2030-03-01T00:00:00.000Z', to: '2030-03-02T00:00:00.000Z' }]
  await admin.calendar({
    code: 'quiet',
    timeZone: 'europe/paris',
    dates: [' 2030-12-25'],
    periods,
    crons: ['* 3 * * *'],
  })
  const { definition } = await admin.calendar({ code: 'quiet', crons: null })
  expect(definition).toEqual({
    code: 'quiet',
    name: 'quiet',
    timeZone: 'Europe/Paris',
    dates: ['2030-12-25'],
    periods,
    crons: [],
  })
  expect((await admin.calendar(definition)).definition).toEqual(definition)
})

it('warns of the parts of an iCalendar file that take up no time', async () => {
  const ics = 'BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20300102\nEND:VEVENT\nBEGIN:VTODO\nEND:VTODO\nEND:VCALENDAR'
  const save =
    'mutation ($ics: String) { saveCalendar(input: { code: "todos", ics: $ics }) { warnings userErrors { field } } }'
  expect((await server.gql(save, { ics })).saveCalendar).toEqual({
    warnings: [expect.stringMatching(/^Line 5: this "VTODO" was left out/)],
    userErrors: [],
  })
  expect((await server.gql(save, { ics: ics.slice(0, -4) })).saveCalendar).toEqual({
    warnings: [],
    userErrors: [{ field: ['input', 'ics'] }],
  })
})

it('saves an endpoint, and neither shows nor audits its secrets', async () => {
  const first = await admin.endpoint({ code: 'crm', url, headers: { 'x-key': 'hunter2' }, price: 3, ratePerMinute: 5 })
  const { endpoint } = await admin.endpoint({ code: 'crm', ratePerMinute: null })
  const { definition } = endpoint
  expect(definition).toEqual({
    code: 'crm',
    url,
    enabled: true,
    headers: { 'x-key': null },
    events: [],
    price: 3,
    groups: [],
  })
  expect(await admin.endpoint(definition)).toMatchObject({ endpoint, secret: null })
  expect(server.app.configCache.endpoints.get('crm').headers).toEqual({ 'x-key': 'hunter2' })
  expect(refusalOf(await admin.attempt.endpoint({ code: 'crm', url: 'https://other.invalid' })).field).toBe(
    'input.headers',
  )

  await admin.endpoint({ code: 'crm', url: `${url}/hunter2?key=hunter2` })
  const audit = JSON.stringify(await admin.query('{ auditLog { nodes { changes } } }'))
  expect(audit).toContain('https://example.invalid')
  for (const secret of ['hunter2', first.secret]) expect(audit).not.toContain(secret)
})

it('registers a remote action, and keeps what is absent', async () => {
  await admin.action({ code: 'video.encode', description: 'Encodes', groups: ['media'] })
  expect(await admin.action({ code: 'video.encode', groups: null })).toEqual({
    code: 'video.encode',
    kind: 'REMOTE',
    description: 'Encodes',
    groups: [],
    deprecated: false,
  })
})

it.each([
  'http://json-schema.org/draft-07/schema#',
  'http://json-schema.org/draft-07/schema',
  'https://json-schema.org/draft/2020-12/schema',
])('checks inputs by a schema of %s', async ($schema) => {
  const inputSchema = { $schema, $ref: '#/definitions/n', definitions: { n: { type: 'integer' } } }
  await admin.action({ code: 'counted', inputSchema })
  await admin.create({ actionCall: { action: 'counted', input: 1 } })
  const refusal = refusalOf(await admin.attempt.create({ actionCall: { action: 'counted', input: 'a' } }))
  expect(refusal.message).toMatch(/input must be integer/)
})

it.each([
  ['calendar', { code: 'a b' }, 'code'],
  ['calendar', { timeZone: 'Mars/Olympus' }, 'timeZone'],
  ['calendar', { dates: ['2030-02-30'] }, 'dates.0'],
  ['calendar', { name: 'a\0' }, 'name'],
  ['endpoint', {}, 'url'],
  ['endpoint', { url, price: -1 }, 'price'],
  ['endpoint', { url, ratePerMinute: 0 }, 'ratePerMinute'],
  ['endpoint', { url, headers: { Host: 'a' } }, 'headers.Host'],
  ['action', { inputSchema: 'object' }, 'inputSchema'],
  ['action', { inputSchema: { $ref: 'elsewhere.json' } }, 'inputSchema'],
  ['action', { inputSchema: { pattern: '(' } }, 'inputSchema'],
  ['action', { inputSchema: { $async: true } }, 'inputSchema'],
])('refuses the %s %j', async (kind, fields, field) => {
  expect(refusalOf(await admin.attempt[kind]({ code: 'wrong', ...fields })).field).toBe(`input.${field}`)
})

it('lists for a member only what admits it, and lets it save nothing', async () => {
  const ann = await admin.member('ann', ['ops'])
  for (const [code, groups] of Object.entries({ all: ['*'], ours: ['ops'], theirs: ['dev'], admins: [] })) {
    await admin.action({ code, groups })
    await admin.endpoint({ code, url, groups })
    await admin.workflow({ code, groups, steps: [{ id: 'a', target: { sleep: '1s' } }] })
  }
  for (const field of ['actions', 'endpoints', 'workflows']) {
    expect(await ann.query(`{ ${field} { code } }`)).toEqual([{ code: 'all' }, { code: 'ours' }])
  }
  for (const kind of ['action', 'endpoint', 'calendar']) {
    expect((await ann.attempt[kind]({ code: 'ours' })).userErrors).toMatchObject([{ code: 'FORBIDDEN' }])
  }
})
