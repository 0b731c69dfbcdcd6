import { expect, it } from 'vitest'
import { call, DAY, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const APPLY = `mutation ($input: ApplyScheduledActivitiesInput!) { applyScheduledActivities(input: $input) {
  changes { kind id } catalogChanges { list code kind fields } userErrors { code field message } } }`
const CATALOG = `{ projectNodes { definition } calendars { definition } endpoints { definition }
  workflows { version definition } scheduledActivities { nodes { id revision } } }`

const everything = () => ({
  nodes: [{ path: '/projects/web/environments/live' }, { path: '/projects/web', maxRunning: 2, alertTo: ['hook'] }],
  calendars: [{ code: 'off', dates: ['2030-01-08'] }],
  endpoints: [{ code: 'hook', url: 'https://example.com/hook', headers: { 'x-key': 'k' }, price: 1 }],
  workflows: [
    {
      code: 'flow',
      name: 'Flow',
      inputSchema: { type: ['object', 'null'] },
      steps: [
        { id: 'a', target: call('ok', { n: 1 }) },
        { id: 'b', if: 'false', target: { outbound: { endpoint: 'hook', headers: { a: 'b' } } } },
      ],
    },
  ],
  activities: [
    {
      key: 'daily',
      nodePath: '/projects/web/environments/live',
      schedule: { cron: '0 9 * * *' },
      calendars: [{ code: 'off', shift: 'NEXT_DAY' }],
      target: { workflow: { code: 'flow', version: 1 } },
    },
  ],
})

async function start() {
  const s = await startScheduler()
  const attempt = async (input, token?) =>
    (await s.gql(APPLY, { input: { activities: [], ...input } }, token)).applyScheduledActivities
  const changed = async (input) => {
    const { catalogChanges, userErrors } = await attempt(input)
    expect(userErrors).toEqual([])
    return catalogChanges.flatMap(({ code, kind, fields }) =>
      kind === 'UNCHANGED' ? [] : [kind, code, ...fields].join(' '),
    )
  }
  return { ...s, attempt, changed, catalog: () => s.gql(CATALOG) }
}

it('creates entries and what names them together, dry or not, and changes nothing the second time', async () => {
  const s = await start()
  const empty = await s.catalog()
  const created = ['off', 'hook', '/projects/web', '/projects/web/environments/live', 'flow'].map(
    (code) => `CREATED ${code}`,
  )
  expect(await s.changed({ ...everything(), dryRun: true })).toEqual(created)
  expect(await s.catalog()).toEqual(empty)
  expect(await s.changed(everything())).toEqual(created)
  const { auditLog } = await s.gql('{ auditLog(first: 1) { nodes { changes } } }')
  expect(auditLog.nodes[0].changes.catalog).toHaveLength(5)

  const [stored, { version }] = [await s.catalog(), s.app.configCache]
  expect(await s.changed(everything())).toEqual([])
  expect([await s.catalog(), s.app.configCache.version]).toEqual([stored, version])
})

it('applies nothing when the last item is refused', async () => {
  const s = await start()
  const empty = await s.catalog()
  const twice = [everything().calendars[0], { code: 'off ' }]
  for (const [more, field] of [
    [{ activities: [{ ...everything().activities[0], timeZone: 'Mars' }] }, 'activities.0.timeZone'],
    [
      { workflows: [{ code: 'flow', steps: [{ id: 'a', target: call('none') }] }] },
      'workflows.0.steps.0.target.actionCall.action',
    ],
    [
      { workflows: [{ ...everything().workflows[0], schedule: { schedule: { cron: 'x' } } }] },
      'workflows.0.schedule.schedule.cron',
    ],
    [{ endpoints: [] }, 'nodes.1.alertTo.0'],
    [{ endpoints: [{ ...everything().endpoints[0], rotateSecret: true }] }, 'endpoints.0.rotateSecret'],
    [{ calendars: [{ code: 'off', ics: 'BEGIN:VCALENDAR' }] }, 'calendars.0.ics'],
    [{ calendars: twice }, 'calendars.1.code'],
  ]) {
    const { userErrors } = await s.attempt({ ...everything(), ...more })
    expect(userErrors.map((each) => each.field.join('.'))).toEqual([`input.${field}`])
  }
  expect(await s.catalog()).toEqual(empty)
})

it('resets what an item leaves out, but ends no pause and keeps the signing secret', async () => {
  const s = await start()
  await s.changed(everything())
  await s.must('saveNode', { input: { path: '/projects/web', state: 'PAUSED' } })
  await s.must('saveEndpoint', { input: { code: 'hook', enabled: false } })
  const { secret } = s.app.configCache.endpoints.get('hook')
  expect(
    await s.changed({
      nodes: [{ path: '/projects/web' }],
      endpoints: [{ code: 'hook', url: 'https://example.com/hook', headers: { 'x-key': null } }],
      workflows: [{ code: 'flow', steps: everything().workflows[0].steps.slice(0, 1) }],
    }),
  ).toEqual(['UPDATED hook price', 'UPDATED /projects/web maxRunning alertTo', 'UPDATED flow name inputSchema steps'])
  expect(s.app.configCache.endpoints.get('hook')).toMatchObject({ enabled: false, secret, headers: { 'x-key': 'k' } })
  expect((await s.catalog()).workflows).toMatchObject([{ version: 2 }])
})

it("changes a workflow's own schedule with no new version", async () => {
  const s = await start()
  const flow = (schedule) => ({ workflows: [{ code: 'own', steps: [{ id: 'a', target: call('ok') }], schedule }] })
  const hourly = { schedule: { every: '1h' } }
  await s.changed(flow({ ...hourly, timeZone: 'Asia/Tokyo', input: 1 }))
  expect(await s.changed(flow(hourly))).toEqual(['UPDATED own schedule'])
  for (const same of [hourly, undefined]) expect(await s.changed(flow(same))).toEqual([])
  expect(await s.changed(flow(null))).toEqual(['UPDATED own schedule'])
  expect(await s.catalog()).toMatchObject({ workflows: [{ version: 1 }], scheduledActivities: { nodes: [] } })
})

it("lets a workflow's own schedule follow an activity that comes with it", async () => {
  const s = await start()
  const input = {
    workflows: [
      { code: 'own', steps: [{ id: 'a', target: call('ok') }], schedule: { schedule: { after: { key: 'first' } } } },
    ],
    activities: [{ key: 'first', schedule: { every: '1d' }, target: call('ok') }],
  }
  expect(await s.changed(input)).toEqual(['CREATED own'])
  expect(await s.changed(input)).toEqual([])
  await s.advance(DAY)
  expect(s.calls).toHaveLength(2)
})

it('aims an activity by the calendar that comes with it, and again when that changes', async () => {
  const s = await start()
  const input = (dates, name?) => ({
    calendars: [{ code: 'off', dates }],
    activities: [
      {
        key: 'k',
        name,
        schedule: { cron: '0 9 * * TUE' },
        calendars: [{ code: 'off', shift: 'NEXT_DAY' }],
        target: call('ok'),
      },
    ],
  })
  for (const [dates, name, days] of [
    [['2030-01-08'], 'a', 2],
    [['2030-01-08', '2030-01-09'], 'a', 3],
    [[], 'b', 1],
  ]) {
    const [{ id }] = (await s.attempt(input(dates, name))).changes
    expect((await s.activity(id)).nextRunAt).toBe(iso(START + (days + 9 / 24) * DAY))
  }
})

it("refuses a member's entries", async () => {
  const s = await start()
  await s.must('saveUser', { input: { username: 'mia' } })
  const { secret } = await s.must('createToken', { input: { username: 'mia' } })
  for (const list of ['nodes', 'calendars', 'endpoints', 'workflows']) {
    const { userErrors } = await s.attempt({ [list]: everything()[list] }, secret)
    expect(userErrors).toMatchObject([{ code: 'FORBIDDEN', field: ['input', list, '0'] }])
  }
})
