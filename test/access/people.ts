// Users and agents as the tests need them, made and driven through the public API.
import { expect } from 'vitest'

export const MINUTE = 60_000
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR
export const NO_SUCH_ID = '01900000-0000-7000-8000-000000000000'

export const iso = (at: number) => new Date(at).toISOString()

/** A config module with one action that everybody may schedule. */
export const config = { actions: { noop: { handler: async () => 'done', groups: ['*'] } } }
export const NOOP = { actionCall: { action: 'noop' } }
export const FAR_OFF = { runAt: '2099-01-01T00:00:00Z' }

const ACTIVITY = 'scheduledActivity { id revision enabled agent { id } grants { agent { id } access } }'
const CONFIRMATION = 'confirmation { id status operation expiresAt }'
const RUN = 'run { id status reason message cause input runAs }'
const USER = 'user { username role groups disabled walletBalance }'

/** Each mutation's arguments, and what is read of its payload. */
export const MUTATIONS = {
  createScheduledActivity: [{ input: 'CreateScheduledActivityInput!' }, ACTIVITY],
  updateScheduledActivity: [{ id: 'ID!', input: 'UpdateScheduledActivityInput!' }, ACTIVITY],
  deleteScheduledActivity: [{ id: 'ID!' }, `scheduledActivity { id deletedAt } ${CONFIRMATION}`],
  setEnabled: [{ id: 'ID!', enabled: 'Boolean!', until: 'DateTime', note: 'String' }, ACTIVITY],
  runNow: [{ id: 'ID!', input: 'JSON', idempotencyKey: 'String' }, `${RUN} ${CONFIRMATION} deduplicated`],
  cancelRun: [{ id: 'ID!' }, RUN],
  retryRun: [{ id: 'ID!' }, `${RUN} ${CONFIRMATION} deduplicated`],
  retryRuns: [{ filter: 'RunFilter!' }, 'count'],
  cancelRuns: [{ filter: 'RunFilter!' }, 'count'],
  setEnabledMany: [{ filter: 'ScheduledActivityFilter!', enabled: 'Boolean!' }, 'count'],
  applyScheduledActivities: [{ input: 'ApplyScheduledActivitiesInput!' }, 'changes { key kind id }'],
  skipOccurrence: [{ id: 'ID!', at: 'DateTime!' }, ACTIVITY],
  backfill: [{ id: 'ID!', from: 'DateTime!', to: 'DateTime!' }, 'queued'],
  saveProjectNode: [{ input: 'SaveProjectNodeInput!' }, 'projectNode { path }'],
  saveCalendar: [{ input: 'SaveCalendarInput!' }, 'calendar { code }'],
  deleteCalendar: [{ code: 'String!' }, ''],
  deleteEndpoint: [{ code: 'String!' }, ''],
  deleteWorkflow: [{ code: 'String!' }, ''],
  saveEndpoint: [{ input: 'SaveEndpointInput!' }, 'secret'],
  testEndpoint: [{ code: 'String!' }, 'secret'],
  publishWorkflow: [{ input: 'PublishWorkflowInput!' }, 'workflow { version }'],
  publishEvent: [{ input: 'PublishEventInput!' }, 'triggerEvent { id } deduplicated'],
  registerAction: [{ input: 'RegisterActionInput!' }, 'action { code }'],
  claimRuns: [{ actions: '[String!]!' }, 'claimed { lease run { id } }'],
  heartbeatRun: [{ lease: 'String!' }, RUN],
  finishRun: [{ lease: 'String!', result: 'RunResultInput!' }, RUN],
  finishRuns: [{ results: '[FinishRunInput!]!' }, 'refused'],
  saveUser: [{ input: 'SaveUserInput!' }, USER],
  createAgent: [{ name: 'String!' }, 'agent { id name }'],
  deleteAgent: [{ id: 'ID!' }, 'agent { id }'],
  createToken: [{ input: 'CreateTokenInput!' }, 'token { id name expiresAt } secret'],
  revokeToken: [{ id: 'ID!' }, 'token { id }'],
  rotateWebhookSecret: [{ username: 'String' }, 'secret'],
  setGrant: [{ activityId: 'ID!', agentId: 'ID!', access: 'Access' }, ACTIVITY],
  answerApproval: [{ id: 'ID!', approve: 'Boolean!' }, 'approval { id }'],
  answerConfirmation: [{ id: 'ID!', approve: 'Boolean!' }, `${CONFIRMATION} ${RUN}`],
  setQuota: [{ input: 'SetQuotaInput!' }, USER],
  setQuotas: [{ input: 'SetQuotasInput!' }, USER],
  creditWallet: [{ username: 'String!', amount: 'Int!', idempotencyKey: 'String!' }, USER],
} as const

type Mutation = keyof typeof MUTATIONS

export function documentOf(name: Mutation) {
  const [args, selection] = MUTATIONS[name]
  const variables = Object.entries(args).map(([arg, type]) => `$${arg}: ${type}`)
  const passed = Object.keys(args).map((arg) => `${arg}: $${arg}`)
  return `mutation (${variables}) { ${name}(${passed}) { ${selection} userErrors { code field message } } }`
}

/** Whoever holds `token`, calling `server`. */
export function holderOf(server, token: string = server.token) {
  const gql = (query: string, variables?: object) => server.gql(query, variables, token)
  const attempt = async (name: Mutation, args: object) => (await gql(documentOf(name), args))[name]

  async function must(name: Mutation, args: object) {
    const payload = await attempt(name, args)
    expect(payload.userErrors).toEqual([])
    return payload
  }

  async function refused(name: Mutation, args: object) {
    const { userErrors } = await attempt(name, args)
    expect(userErrors).toHaveLength(1)
    return userErrors[0]
  }

  async function withToken(input: object) {
    const made = await must('createToken', { input })
    return { ...holderOf(server, made.secret), tokenId: made.token.id, expiresAt: made.token.expiresAt }
  }

  const withDefaults = (input: object) => ({ input: { schedule: FAR_OFF, target: NOOP, ...input } })

  return {
    token,
    gql,
    attempt,
    must,
    refused,
    withToken,
    /** The same token on another server. */
    on: (other) => holderOf(other, token),
    signsIn: async () => (await server.raw('{ me { user { username } } }', {}, token)).errors === undefined,
    create: async (input = {}) => (await must('createScheduledActivity', withDefaults(input))).scheduledActivity.id,
    tryCreate: (input = {}) => attempt('createScheduledActivity', withDefaults(input)),
    cannotCreate: (input = {}) => refused('createScheduledActivity', withDefaults(input)),
    activity: async (id: string, fields = 'id') =>
      (await gql(`query ($id: ID!) { scheduledActivity(id: $id) { ${fields} } }`, { id })).scheduledActivity,
    /** Oldest first, as "STATUS" or "STATUS/REASON". */
    async outcomes(id?: string) {
      const query =
        'query ($id: ID) { runs(filter: {scheduledActivityId: $id}, first: 1000) { nodes { status reason } } }'
      const { runs } = await gql(query, { id })
      return runs.nodes.map(({ status, reason }) => (reason ? `${status}/${reason}` : status)).reverse()
    },
    /** By kind, as `[used, limit]`: the agent's for an agent, else the user's. */
    async quotas() {
      const { me } = await gql('{ me { user { quotas { kind used limit } } agent { quotas { kind used limit } } } }')
      return Object.fromEntries((me.agent ?? me.user).quotas.map(({ kind, used, limit }) => [kind, [used, limit]]))
    },
    balance: async () => (await gql('{ me { user { walletBalance } } }')).me.user.walletBalance,
    async newUser(username: string, fields = {}) {
      await must('saveUser', { input: { username, ...fields } })
      return { ...(await withToken({ username })), username }
    },
    async newAgent(name = 'assistant', tokenFields = {}) {
      const { id } = (await must('createAgent', { name })).agent
      return { ...(await withToken({ agentId: id, ...tokenFields })), id }
    },
  }
}

export const count = (list: unknown[], wanted: unknown) => list.filter((each) => each === wanted).length

export const times = <T>(length: number, make: (index: number) => T) =>
  Promise.all(Array.from({ length }, (_, index) => make(index)))
