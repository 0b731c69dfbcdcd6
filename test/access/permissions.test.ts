import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { permit } from '../../src/access/permissions.js'
import { UNRESTRICTED } from '../../src/access/token-caller.js'
import { startTestServer } from '../support/server.js'
import { signWithSecret, JWT_SECRET } from './identity-provider.js'
import { config, documentOf, FAR_OFF, holderOf, NO_SUCH_ID as id, NOOP } from './people.js'

const USERS = ['admin', 'member', 'jwt']
const SCHEDULERS = [...USERS, 'agent', "admin's agent"]
const READING_USERS = [...USERS, 'read-only admin', 'read-only member']
const READERS = [...READING_USERS, 'agent', "admin's agent", 'read-only agent']
const EVERYONE = [...READERS, 'worker', 'producer', 'public', 'public agent']
const ADMIN = ['admin']
const WORKERS = ['admin', 'worker']

const at = '"2030-01-07T00:00:00Z"'
const event = { projectCode: 'default', source: 's', sourceEventId: '1' }

// The arguments name nothing that exists, so that the only FORBIDDEN is the table's.
const QUERIES = {
  me: [EVERYONE, '{ user { username } }'],
  serverTime: [EVERYONE, ''],
  scheduledActivity: [READERS, `(id: "${id}") { id }`],
  scheduledActivities: [READERS, '{ totalCount }'],
  run: [[...READERS, 'worker'], `(id: "${id}") { id }`],
  runs: [READERS, '{ totalCount }'],
  runStatistics: [READERS, `(from: ${at}, to: "2030-01-08T00:00:00Z", bucket: "1h") { total }`],
  upcomingOccurrences: [READERS, `(until: ${at}) { __typename }`],
  eventCursor: [READERS, ''],
  previewSchedule: [READERS, '(input: {schedule: {every: "1h"}}) { userErrors { code } }'],
  explain: [READERS, `(id: "${id}", at: ${at}) { verdict }`],
  alerts: [READERS, '{ totalCount }'],
  projectNodes: [READERS, '{ path }'],
  calendars: [READERS, '{ code }'],
  actions: [READERS, '{ code }'],
  workflows: [READERS, '{ code }'],
  workflow: [READERS, '(code: "none") { code }'],
  endpoints: [READERS, '{ code }'],
  matchEvent: [READERS, '(input: {projectCode: "default", source: "s", sourceEventId: "1"}) { id }'],
  approvals: [READING_USERS, '{ nodes { id } }'],
  confirmations: [READERS, '{ id }'],
  confirmation: [READERS, `(id: "${id}") { id }`],
  auditLog: [READERS, '{ nodes { id } }'],
  triggerEvent: [READING_USERS, `(id: "${id}") { id }`],
  notifications: [READING_USERS, '{ nodes { id } }'],
  defaultQuotas: [['admin', 'read-only admin'], '{ kind }'],
  calendarDays: [['admin', 'read-only admin'], '(code: "off", year: 2030) { date }'],
  users: [['admin', 'read-only admin'], '{ nodes { username } }'],
}

const MUTATIONS = {
  createScheduledActivity: [SCHEDULERS, { input: { schedule: FAR_OFF, target: NOOP } }],
  updateScheduledActivity: [SCHEDULERS, { id, input: {} }],
  deleteScheduledActivity: [SCHEDULERS, { id }],
  applyScheduledActivities: [SCHEDULERS, { input: { activities: [] } }],
  setEnabled: [SCHEDULERS, { id, enabled: true }],
  skipOccurrence: [SCHEDULERS, { id, at: FAR_OFF.runAt }],
  runNow: [SCHEDULERS, { id }],
  cancelRun: [SCHEDULERS, { id }],
  retryRun: [SCHEDULERS, { id }],
  retryRuns: [USERS, { filter: { scheduledActivityId: id } }],
  cancelRuns: [USERS, { filter: { scheduledActivityId: id } }],
  setEnabledMany: [USERS, { filter: { key: 'none' }, enabled: true }],
  backfill: [USERS, { id, from: '2030-01-06T00:00:00Z', to: '2030-01-06T01:00:00Z' }],
  publishEvent: [[...USERS, 'producer'], { input: event }],
  claimRuns: [WORKERS, { actions: ['remote'] }],
  heartbeatRun: [WORKERS, { lease: 'none' }],
  finishRun: [WORKERS, { lease: 'none', result: { cancelled: true } }],
  finishRuns: [WORKERS, { results: [{ lease: 'none', result: { cancelled: true } }] }],
  createAgent: [USERS, { name: 'another' }],
  deleteAgent: [USERS, { id }],
  createToken: [USERS, { input: {} }],
  revokeToken: [USERS, { id }],
  rotateWebhookSecret: [USERS, {}],
  setGrant: [USERS, { activityId: id, agentId: id }],
  answerApproval: [USERS, { id, approve: true }],
  answerConfirmation: [USERS, { id, approve: true }],
  saveProjectNode: [ADMIN, { input: { path: '/projects/web' } }],
  saveCalendar: [ADMIN, { input: { code: 'holidays' } }],
  saveEndpoint: [ADMIN, { input: { code: 'hook', url: 'https://hooks.example/in' } }],
  testEndpoint: [ADMIN, { code: 'none' }],
  publishWorkflow: [ADMIN, { input: { code: 'flow', steps: [{ id: 'a', target: NOOP }] } }],
  deleteCalendar: [ADMIN, { code: 'none' }],
  deleteEndpoint: [ADMIN, { code: 'none' }],
  deleteWorkflow: [ADMIN, { code: 'none' }],
  registerAction: [ADMIN, { input: { code: 'remote' } }],
  saveUser: [ADMIN, { input: { username: 'somebody' } }],
  setQuota: [ADMIN, { input: { kind: 'ACTIVE', limit: 200 } }],
  setQuotas: [ADMIN, { input: { limits: [] } }],
  creditWallet: [ADMIN, { username: 'admin', amount: 1, idempotencyKey: 'k' }],
}

const SUBSCRIPTIONS = {
  runEvents: [READERS, '(after: "no cursor") { cursor }'],
  activityEvents: [READERS, '(after: "no cursor") { cursor }'],
  notificationReceived: [READING_USERS, '(after: "no cursor") { cursor }'],
}

const ROWS = [
  ...Object.entries(QUERIES).map(([field, [allowed, rest]]) => ({ field, allowed, query: `{ ${field} ${rest} }` })),
  ...Object.entries(MUTATIONS).map(([field, [allowed, variables]]) => ({
    field,
    allowed,
    query: documentOf(field),
    variables,
  })),
  // A subscription that is let in fails on its cursor, and so answers at once too.
  ...Object.entries(SUBSCRIPTIONS).map(([field, [allowed, rest]]) => ({
    field,
    allowed,
    query: `subscription { ${field} ${rest} }`,
  })),
]

let server
let callers: Record<string, { token: string; socket }>

beforeAll(async () => {
  server = await startTestServer({ config, settings: { jwtSecret: JWT_SECRET } })
  const admin = holderOf(server)
  await admin.must('registerAction', { input: { code: 'remote' } })
  await admin.must('saveCalendar', { input: { code: 'off' } })
  const member = await admin.newUser('mia')
  const holders = {
    admin,
    member,
    jwt: { token: await signWithSecret(server, { sub: 'jo' }) },
    agent: await member.newAgent(),
    "admin's agent": await admin.newAgent(),
    'read-only admin': await admin.withToken({ readOnly: true }),
    'read-only member': await member.withToken({ readOnly: true }),
    'read-only agent': await member.newAgent('reader', { readOnly: true }),
    worker: await admin.withToken({ workerActions: ['remote'] }),
    producer: await admin.withToken({ producerProjects: ['default'] }),
    public: await admin.withToken({ public: true }),
    'public agent': await member.newAgent('kiosk', { public: true }),
  }
  callers = Object.fromEntries(
    Object.entries(holders).map(([kind, { token }]) => [kind, { token, socket: server.connect(token) }]),
  )
})
afterAll(() => server.close())

function verdictOf({ data, errors }, field: string) {
  const code = errors?.[0].extensions?.code ?? data?.[field]?.userErrors?.[0]?.code
  if (errors && code !== 'FORBIDDEN' && !(field in SUBSCRIPTIONS && code === 'BAD_USER_INPUT')) {
    throw new Error(`${field}: ${JSON.stringify(errors)}`)
  }
  return code === 'FORBIDDEN' ? 'forbidden' : 'allowed'
}

describe('every root field, for every kind of caller', () => {
  it('has a row here', async () => {
    const { __schema } = await server.gql(
      '{ __schema { queryType { fields { name } } mutationType { fields { name } } subscriptionType { fields { name } } } }',
    )
    const served = Object.values(__schema).flatMap(({ fields }) => fields.map(({ name }) => name))
    expect(ROWS.map(({ field }) => field).sort()).toEqual(served.sort())
    expect(Object.keys(callers).sort()).toEqual(EVERYONE.toSorted())
  })

  it('is among the operations that `me` lists for exactly those who may call it', async () => {
    for (const [kind, { token }] of Object.entries(callers)) {
      const { me } = await server.gql('{ me { operations } }', {}, token)
      const open = ROWS.filter(({ allowed }) => allowed.includes(kind)).map(({ field }) => field)
      expect(me.operations.sort(), kind).toEqual(open.sort())
    }
  })

  it.each(ROWS)('$field', async ({ field, allowed, query, variables }) => {
    const expected = Object.fromEntries(
      EVERYONE.map((kind) => [kind, allowed.includes(kind) ? 'allowed' : 'forbidden']),
    )
    const [overHttp, overSocket] = [{}, {}]
    for (const [kind, { token, socket }] of Object.entries(callers)) {
      overSocket[kind] = verdictOf(await socket.request(query, variables), field)
      if (!(field in SUBSCRIPTIONS)) overHttp[kind] = verdictOf(await server.raw(query, variables, token), field)
    }
    expect(overSocket).toEqual(expected)
    if (field in SUBSCRIPTIONS) return
    expect(overHttp).toEqual(expected)
    expect((await server.raw(query, variables, null)).errors[0].extensions.code).toBe('UNAUTHENTICATED')
  })

  it('is closed to an admin too while it has no row in the table', () => {
    const admin = { ...UNRESTRICTED, username: 'admin', isAdmin: true, groups: [], tokenId: null }
    for (const field of ['newField', 'constructor']) expect(() => permit(admin, field)).toThrow(/no row/)
  })

  it('is closed on a socket that has no token', async () => {
    await expect(server.connect(null).request('{ me { user { username } } }')).rejects.toMatchObject({ code: 4403 })
  })
})
