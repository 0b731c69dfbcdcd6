import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startTestServer } from '../support/server.js'
import { config, FAR_OFF, holderOf, iso, MUTATIONS, NOOP } from './people.js'

let server, admin

beforeAll(async () => {
  server = await startTestServer({ config })
  admin = holderOf(server)
})
afterAll(() => server.close())

const QUERY = `query ($activityId: ID, $first: Int, $after: String) {
  auditLog(activityId: $activityId, first: $first, after: $after) {
    nodes { at username agentId operation activityId refused changes }
    pageInfo { hasNextPage endCursor }
  }
}`
const pageOf = async (who, args = {}) => (await who.gql(QUERY, args)).auditLog
const operationsOf = async (who, args = {}) => (await pageOf(who, args)).nodes.map(({ operation }) => operation)

describe('the audit log', () => {
  it('records who did what to an activity, and who was refused', async () => {
    const [mia, eve] = [await admin.newUser('mia'), await admin.newUser('eve')]
    const agent = await mia.newAgent()
    const id = await agent.create()
    await mia.must('updateScheduledActivity', { id, input: { name: 'renamed' } })
    await eve.refused('deleteScheduledActivity', { id })
    const { nodes } = await pageOf(admin, { activityId: id })
    expect(nodes).toMatchObject([
      { username: 'eve', agentId: null, operation: 'deleteScheduledActivity', refused: 'NOT_FOUND', changes: null },
      { username: 'mia', agentId: null, operation: 'updateScheduledActivity', refused: null },
      { username: 'mia', agentId: agent.id, operation: 'createScheduledActivity', at: iso(server.clock.now()) },
    ])
    expect(JSON.stringify(nodes[1].changes)).toContain('name')
    expect(await operationsOf(mia, { activityId: id })).toEqual(['updateScheduledActivity', 'createScheduledActivity'])
    expect(await operationsOf(agent)).toEqual(['createScheduledActivity'])
    expect(await operationsOf(eve)).toEqual(['deleteScheduledActivity'])
  })

  it('finds an activity in the entries that are about many', async () => {
    const kim = await admin.newUser('kim')
    const agent = await kim.newAgent()
    const apply = (key) =>
      agent.must('applyScheduledActivities', { input: { activities: [{ key, schedule: FAR_OFF, target: NOOP }] } })
    const [{ id }] = (await apply('first')).changes
    await apply('second')
    await kim.must('setEnabled', { id, enabled: false })
    await kim.must('deleteAgent', { id: agent.id })
    expect(await operationsOf(kim, { activityId: id })).toEqual([
      'deleteAgent',
      'setEnabled',
      'applyScheduledActivities',
    ])
  })

  it('records every mutation that is forbidden outright, and pages through them', async () => {
    const reader = await (await admin.newUser('reader')).withToken({ readOnly: true })
    const activity = { schedule: { every: '1h' }, target: { notify: { title: 't' } } }
    const inputs = {
      createScheduledActivity: activity,
      applyScheduledActivities: { activities: [] },
      saveProjectNode: { path: 'x' },
      saveCalendar: { code: 'x' },
      saveEndpoint: { code: 'x' },
      registerAction: { code: 'x' },
      publishWorkflow: { code: 'x', steps: [] },
      publishEvent: { projectCode: 'x', source: 'x', sourceEventId: 'x' },
      saveUser: { username: 'x' },
      setQuota: { kind: 'ACTIVE' },
      setQuotas: { limits: [] },
    }
    const at = iso(0)
    const values = {
      'ID!': 'not an id',
      'String!': 'x',
      'Int!': 1,
      'Boolean!': true,
      'DateTime!': at,
      '[String!]!': [],
      '[FinishRunInput!]!': [],
      'RunResultInput!': { cancelled: true },
    }
    for (const [name, [args]] of Object.entries(MUTATIONS)) {
      const given = Object.entries(args).filter(([, type]) => type.endsWith('!'))
      await reader.refused(
        name,
        Object.fromEntries(given.map(([arg, type]) => [arg, values[type] ?? inputs[name] ?? {}])),
      )
    }
    const first = await pageOf(reader, { first: 10 })
    const rest = await pageOf(reader, { after: first.pageInfo.endCursor })
    expect([first.pageInfo.hasNextPage, rest.pageInfo.hasNextPage]).toEqual([true, false])
    expect([...first.nodes, ...rest.nodes].map(({ operation, refused }) => [operation, refused]).reverse()).toEqual([
      ['createToken', null],
      ...Object.keys(MUTATIONS).map((name) => [name, 'FORBIDDEN']),
    ])
  })
})
