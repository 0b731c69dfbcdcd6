import { times } from '../harness/lists.mjs'
import { MEMBER } from '../seed.mjs'
import {
  ago,
  DAY,
  definitionOf,
  HOUR,
  newActivity,
  newApproval,
  newCancelledRun,
  newConfirmation,
  newEvent,
  newLease,
  newListeningEndpoint,
  newSleepingRun,
  newToken,
  newWaitingRun,
} from './makers.mjs'
import { REMOTE_ACTION } from './world.mjs'

/** A refusal fails the row, and so does a null in the place of `wanted`. */
const mutation = (variables, call, wanted, prepare, more) => ({
  query: `mutation ${variables && `(${variables})`} { ${call} { ${wanted} userErrors { message } } }`,
  prepare,
  check: (payload) => Object.values(payload)[0] !== null,
  ...more,
})
const byId = (call, ...rest) => mutation('$id: ID!', call, ...rest)
const named = (call, wanted, more) =>
  mutation('$name: String!', call, wanted, (world) => ({ name: world.unique() }), more)

const deletion = (type, saving) =>
  mutation(
    '$code: String!',
    `delete${type}(code: $code)`,
    '',
    async (world) => {
      const code = world.unique()
      await world.change(saving(code))
      return { code }
    },
    { grows: type !== 'Workflow' },
  )

const ACTIVITY = 'scheduledActivity { id revision nextRunAt }'
const member = { as: 'member' }
const tookOne = { check: ({ count }) => count === 1 }
const activityOfRun = (newRun) => async (world) => (await newRun(world)).activity

const create = (more) =>
  mutation(
    '$input: CreateScheduledActivityInput!',
    'createScheduledActivity(input: $input)',
    ACTIVITY,
    (world) => ({ input: definitionOf(world) }),
    more,
  )

const apply = (kind, prepare) =>
  mutation(
    '$input: ApplyScheduledActivitiesInput!',
    'applyScheduledActivities(input: $input)',
    'changes { kind }',
    prepare,
    {
      label: `100 ${kind.toLowerCase()}`,
      check: ({ changes }) => changes.filter((change) => change.kind === kind).length === 100,
    },
  )

async function hundredOnNewNode(world) {
  const nodePath = `/projects/${world.unique()}`
  await world.change(`saveProjectNode(input: {path: "${nodePath}"})`)
  return { input: { activities: times(100, () => definitionOf(world, { nodePath })), pruneNodePath: nodePath } }
}

const reapplied = (edit) => async (world) => {
  const { input } = await hundredOnNewNode(world)
  await world.server.addSchedules(input.activities)
  return { input: { ...input, activities: edit(input.activities) } }
}

async function newAgent(world) {
  const { agent } = await world.change(`createAgent(name: "${world.unique()}")`, 'agent { id }', world.tokens.member)
  await newActivity(world, { agentId: agent.id }, 'member')
  return agent
}

export const MUTATIONS = [
  create(),
  create(member),
  create({ as: 'agent' }),
  apply('CREATED', hundredOnNewNode),
  apply(
    'UNCHANGED',
    reapplied((activities) => activities),
  ),
  apply(
    'UPDATED',
    reapplied((activities) => activities.map((activity) => ({ ...activity, name: 'Renamed' }))),
  ),
  apply(
    'DELETED',
    reapplied(() => []),
  ),
  byId('updateScheduledActivity(id: $id, input: {schedule: {cron: "0 1 1 1 *"}})', ACTIVITY, newActivity),
  byId('deleteScheduledActivity(id: $id)', ACTIVITY, newActivity),
  byId('setEnabled(id: $id, enabled: false)', ACTIVITY, newActivity),
  mutation('$id: ID!, $at: DateTime!', 'skipOccurrence(id: $id, at: $at)', ACTIVITY, async (world) => {
    const at = ago(-DAY)
    return { ...(await newActivity(world, { schedule: { runAt: at } })), at }
  }),
  mutation(
    '$id: ID!, $from: DateTime!, $to: DateTime!',
    'backfill(id: $id, from: $from, to: $to)',
    'queued',
    async (world) => {
      const from = ago(20 * DAY + HOUR)
      const fields = { schedule: { every: '7d' }, startAt: from, target: { workflow: { code: 'nap' } } }
      return { ...(await newActivity(world, fields)), from, to: ago(0) }
    },
    { check: ({ queued }) => queued === 3 },
  ),
  byId('runNow(id: $id)', 'run { id }', newActivity),
  byId('runNow(id: $id)', 'run { id }', (world) => newActivity(world, {}, 'member'), member),
  byId('cancelRun(id: $id)', 'run { status }', newSleepingRun, { check: ({ run }) => run.status === 'CANCELLED' }),
  byId('retryRun(id: $id)', 'run { id }', newCancelledRun),
  byId(
    'retryRuns(filter: {scheduledActivityId: $id, statuses: [CANCELLED]})',
    'count',
    activityOfRun(newCancelledRun),
    tookOne,
  ),
  byId('cancelRuns(filter: {scheduledActivityId: $id})', 'count', activityOfRun(newSleepingRun), tookOne),
  mutation(
    '$key: String!',
    'setEnabledMany(filter: {key: $key}, enabled: false)',
    'count',
    async (world) => {
      const key = world.unique()
      await newActivity(world, { key })
      return { key }
    },
    tookOne,
  ),
  mutation('$input: PublishEventInput!', 'publishEvent(input: $input)', 'triggerEvent { id }', newEvent),

  mutation('', `claimRuns(actions: ["${REMOTE_ACTION}"])`, 'claimed { lease }', newWaitingRun, {
    check: ({ claimed }) => claimed.length === 1,
  }),
  mutation('$lease: String!', 'heartbeatRun(lease: $lease, log: ["A line"])', 'run { id }', newLease),
  mutation('$lease: String!', 'finishRun(lease: $lease, result: {succeeded: {}})', 'run { status }', newLease, {
    check: ({ run }) => run.status === 'SUCCEEDED',
  }),
  mutation('$lease: String!', 'finishRuns(results: [{lease: $lease, result: {succeeded: {}}}])', 'refused', newLease, {
    check: ({ refused }) => refused.length === 0,
  }),

  named('registerAction(input: {code: $name})', 'action { code }'),
  named('publishWorkflow(input: {code: $name, steps: [{id: "nap", target: {sleep: "1h"}}]})', 'workflow { version }'),
  named('saveCalendar(input: {code: $name, crons: ["* * * * SUN"]})', 'calendar { code }'),
  named('saveEndpoint(input: {code: $name, url: "http://127.0.0.1:9/hook"})', 'endpoint { code }'),
  deletion('Calendar', (code) => `saveCalendar(input: {code: "${code}"})`),
  deletion('Endpoint', (code) => `saveEndpoint(input: {code: "${code}", url: "https://example.com/hook"})`),
  deletion(
    'Workflow',
    (code) => `publishWorkflow(input: {code: "${code}", steps: [{id: "nap", target: {sleep: "1h"}}]})`,
  ),
  mutation('$code: String!', 'testEndpoint(code: $code)', 'endpoint { code }', newListeningEndpoint),
  named('saveProjectNode(input: {path: "/projects/p9", name: $name, maxRunning: 10})', 'projectNode { path }'),

  named('saveUser(input: {username: $name})', 'user { username }'),
  named('createToken(input: {name: $name})', 'secret'),
  mutation('', 'rotateWebhookSecret', 'secret'),
  byId('revokeToken(id: $id)', 'token { id }', newToken),
  named('createAgent(name: $name)', 'agent { id }', member),
  byId('deleteAgent(id: $id)', 'agent { id }', newAgent, member),
  mutation(
    '$id: ID!, $agentId: ID!',
    'setGrant(activityId: $id, agentId: $agentId, access: READ)',
    ACTIVITY,
    async (world) => ({ ...(await newActivity(world, {}, 'member')), agentId: world.agentId }),
    member,
  ),
  byId('answerApproval(id: $id, approve: true)', 'approval { id }', newApproval, member),
  byId('answerConfirmation(id: $id, approve: true)', 'run { id }', newConfirmation, member),
  mutation('', 'setQuota(input: {username: "user2", kind: ACTIVE, limit: 300})', 'user { username }'),
  mutation('', 'setQuotas(input: {username: "user2", limits: [{kind: ACTIVE, limit: 300}]})', 'user { username }'),
  named(`creditWallet(username: "${MEMBER.username}", amount: 1, idempotencyKey: $name)`, 'user { walletBalance }'),
]
