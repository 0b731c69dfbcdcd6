import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startTestServer } from '../support/server.js'
import { create, member, saveNode } from './scenery.js'

let server
beforeAll(async () => (server = await startTestServer()))
afterAll(() => server.close())

const read = async (id, selection) =>
  (await server.gql(`query ($id: ID!) { scheduledActivity(id: $id) { ${selection} } }`, { id })).scheduledActivity

/** The answers to creating with this schedule, written once as a literal and once as a variable. */
function createBothWays(field, type, value) {
  const mutation = (variables, text) => `mutation ${variables} {
    made: createScheduledActivity(input: { enabled: false, schedule: { ${field}: ${text} }, target: { notify: { title: "t" } } }) {
      scheduledActivity { value: ${field} }
    }
  }`
  return Promise.all([
    server.raw(mutation('', JSON.stringify(value))),
    server.raw(mutation(`($value: ${type}!)`, '$value'), { value }),
  ])
}

describe('scalars', () => {
  it.each([
    ['runAt', 'DateTime', '2031-03-04T05:06:07+02:00', '2031-03-04T03:06:07.000Z'],
    ['runAt', 'DateTime', ' 2032-02-29t05:06:07.123456z ', '2032-02-29T05:06:07.123Z'],
    ['runAt', 'DateTime', '2031-03-04 05:06:07-00:30', '2031-03-04T05:36:07.000Z'],
    ['every', 'Duration', '90s', 'PT1M30S'],
    ['every', 'Duration', 'PT2H', 'PT2H'],
  ])('%s takes the %s %j', async (field, type, given, returned) => {
    for (const { data } of await createBothWays(field, type, given)) {
      expect(data.made.scheduledActivity.value).toBe(returned)
    }
  })

  it.each([
    ['runAt', 'DateTime', '2031-03-04T05:06:07', /has no offset.*End it with Z/],
    ['runAt', 'DateTime', '2031-02-29T05:06:07Z', /not a date and time that exists.*like/],
    ['runAt', 'DateTime', '2031-03-04T24:00:00Z', /not a date and time/],
    ['runAt', 'DateTime', '2031-03-04', /not a date and time/],
    ['runAt', 'DateTime', '9999-12-31T23:59:59-01:00', /out of range/],
    ['runAt', 'DateTime', 1900000000, /A DateTime is a string. Write it like/],
    ['every', 'Duration', 30, /A Duration is a string. Write it like "30s"/],
    ['every', 'Duration', 'soon', /"soon".*30s/],
  ])('%s refuses the %s %j', async (field, type, given, message) => {
    for (const { data, errors } of await createBothWays(field, type, given)) {
      expect(data).toBeUndefined()
      expect(errors[0].message).toMatch(message)
    }
  })

  it('keeps a JSON value whole, as a literal with variables in it and as a variable', async () => {
    const metadata = { a: [1, 2.5, null, { b: true }], constructor: 'x', text: '"' }
    expect((await read(await create(server, { metadata }), 'definition')).definition.metadata).toEqual(metadata)
    const { made } = await server.gql(
      `mutation ($text: JSON) {
        made: createScheduledActivity(input: {
          schedule: { every: "1h" }, target: { notify: { title: "t" } }
          metadata: { a: [1, 2.5, null, { b: true }], constructor: "x", text: $text }
        }) { scheduledActivity { definition } }
      }`,
      { text: '"' },
    )
    expect(made.scheduledActivity.definition.metadata).toEqual(metadata)
  })
})

describe('inputs', () => {
  it('refuses two kinds of schedule, or none', async () => {
    for (const schedule of [{ cron: '* * * * *', every: '1h' }, {}, { cron: null }]) {
      await expect(create(server, { schedule })).rejects.toThrow(/exactly one|non-null/i)
    }
  })

  it('keeps what is absent, or an unset variable, and resets what is null', async () => {
    const id = await create(server, { name: 'kept', timeZone: 'Asia/Tokyo', maximumRunCount: 3 })
    await server.gql(
      `mutation ($id: ID!, $name: String) {
        updateScheduledActivity(id: $id, input: { name: $name, timeZone: null }) { userErrors { message } }
      }`,
      { id },
    )
    expect(await read(id, 'name timeZone maximumRunCount')).toEqual({
      name: 'kept',
      timeZone: 'UTC',
      maximumRunCount: 3,
    })
  })
})

describe('refusals', () => {
  it('fills the non-null fields of a refused payload', async () => {
    const errors = 'userErrors { code field }'
    const id = '01900000-0000-7000-8000-000000000000'
    const answer = await server.gql(
      `mutation {
        runNow(id: "${id}") { run { id } deduplicated ${errors} }
        backfill(id: "${id}", from: "2030-01-01T00:00:00Z", to: "2030-01-02T00:00:00Z") { queued ${errors} }
        claimRuns(actions: ["a"]) { claimed { lease } ${errors} }
      }`,
      {},
      await member(server, 'ann'),
    )
    const userErrors = [{ code: 'NOT_FOUND', field: ['id'] }]
    expect(answer).toEqual({
      runNow: { run: null, deduplicated: false, userErrors },
      backfill: { queued: 0, userErrors },
      claimRuns: { claimed: [], userErrors: [{ code: 'FORBIDDEN', field: null }] },
    })
  })

  it('answers a wrong preview in userErrors too', async () => {
    const { previewSchedule } = await server.gql(
      '{ previewSchedule(input: { schedule: { cron: "x" } }) { occurrences { at } userErrors { code field } } }',
    )
    const userErrors = [{ code: 'INVALID', field: ['input', 'schedule', 'cron'] }]
    expect(previewSchedule).toEqual({ occurrences: [], userErrors })
  })
})

it("names an activity's project, environment and asset", async () => {
  await saveNode(server, '/projects/web', { name: 'Web' })
  await saveNode(server, '/projects/web/environments/dev', { name: 'Development' })
  await saveNode(server, '/projects/web/environments/dev/assets/api', { name: 'The API' })
  await saveNode(server, '/projects/web/assets/logo', { name: 'Logo' })
  const namesAt = async (nodePath) =>
    Object.values(
      await read(
        await create(server, { nodePath }),
        'projectCode projectName environmentCode environmentName assetCode assetName',
      ),
    )
  expect(await namesAt('/projects/web')).toEqual(['web', 'Web', null, null, null, null])
  expect(await namesAt('/projects/web/assets/logo')).toEqual(['web', 'Web', null, null, 'logo', 'Logo'])
  expect(await namesAt('/projects/web/environments/dev/assets/api')).toEqual([
    'web',
    'Web',
    'dev',
    'Development',
    'api',
    'The API',
  ])
})
