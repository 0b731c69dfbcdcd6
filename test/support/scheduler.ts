import { expect, onTestFinished } from 'vitest'
import { startTestServer, type TestServerOptions } from './server.js'

export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

export const iso = (at: number) => new Date(at).toISOString()
export const onPostgres = process.env.TEST_DATABASE_URL !== undefined

const ERRORS = 'userErrors { code field message }'
const ACTIVITY = `id key name revision enabled disabledReason disabledNote disabledUntil nextRunAt runCount overlapPolicy
  definition attributesJson deletedAt`
const RUN = `id status reason message cause scheduledAt occurrenceCount attempt activityRevision firedAt startedAt finishedAt
  nextAttemptAt input output progress error { type message }`

/** The operations that most tests need, on any client of a server. A `try…` gives the payload, refused or not. */
export function operationsOf({ gql }) {
  const mutation = (field: string, parameters: Record<string, string>, selection: string) => {
    const declared = Object.entries(parameters).map(([name, type]) => `$${name}: ${type}`)
    const passed = Object.keys(parameters).map((name) => `${name}: $${name}`)
    const text = `mutation (${declared}) { result: ${field}(${passed}) { ${selection} ${ERRORS} } }`
    return async (variables, token?) => (await gql(text, variables, token)).result
  }
  const activity = `scheduledActivity { ${ACTIVITY} }`
  const tries = {
    create: mutation('createScheduledActivity', { input: 'CreateScheduledActivityInput!' }, activity),
    update: mutation('updateScheduledActivity', { id: 'ID!', input: 'UpdateScheduledActivityInput!' }, activity),
    delete: mutation('deleteScheduledActivity', { id: 'ID!' }, activity),
    setEnabled: mutation('setEnabled', { id: 'ID!', enabled: 'Boolean!', until: 'DateTime', note: 'String' }, activity),
    skip: mutation('skipOccurrence', { id: 'ID!', at: 'DateTime!', skip: 'Boolean' }, activity),
    runNow: mutation('runNow', { id: 'ID!', input: 'JSON', idempotencyKey: 'String' }, `run { ${RUN} } deduplicated`),
    cancel: mutation('cancelRun', { id: 'ID!' }, `run { ${RUN} }`),
    backfill: mutation('backfill', { id: 'ID!', from: 'DateTime!', to: 'DateTime!' }, 'queued deduplicated'),
    apply: mutation(
      'applyScheduledActivities',
      { input: 'ApplyScheduledActivitiesInput!' },
      'changes { key kind fields id }',
    ),
    saveCalendar: mutation('saveCalendar', { input: 'SaveCalendarInput!' }, ''),
    saveNode: mutation('saveProjectNode', { input: 'SaveProjectNodeInput!' }, ''),
    saveEndpoint: mutation('saveEndpoint', { input: 'SaveEndpointInput!' }, ''),
    saveUser: mutation('saveUser', { input: 'SaveUserInput!' }, ''),
    createToken: mutation('createToken', { input: 'CreateTokenInput!' }, 'secret'),
    publishWorkflow: mutation('publishWorkflow', { input: 'PublishWorkflowInput!' }, ''),
    registerAction: mutation('registerAction', { input: 'RegisterActionInput!' }, ''),
    publishEvent: mutation(
      'publishEvent',
      { input: 'PublishEventInput!' },
      'triggerEvent { id deliveryCount } deduplicated',
    ),
    claim: mutation(
      'claimRuns',
      { actions: '[String!]!', limit: 'Int', wait: 'Duration' },
      `claimed { lease leaseExpiresAt action headers run { ${RUN} } }`,
    ),
    heartbeat: mutation('heartbeatRun', { lease: 'String!', progress: 'JSON' }, `run { ${RUN} }`),
    finish: mutation('finishRun', { lease: 'String!', result: 'RunResultInput!' }, `run { ${RUN} }`),
  }
  const must = async (name: keyof typeof tries, variables, token?) => {
    const payload = await tries[name](variables, token)
    expect(payload.userErrors).toEqual([])
    return payload
  }
  return {
    tries,
    must,
    create: async (input) => (await must('create', { input })).scheduledActivity,
    update: async (id, input) => (await must('update', { id, input })).scheduledActivity,
    setEnabled: async (id, enabled, more = {}) =>
      (await must('setEnabled', { id, enabled, ...more })).scheduledActivity,
    runNow: async (id, more = {}) => (await must('runNow', { id, ...more })).run,
    cancel: async (id) => (await must('cancel', { id })).run,
    apply: async (activities, more = {}) => (await must('apply', { input: { activities, ...more } })).changes,
    activity: async (id, fields = ACTIVITY) =>
      (await gql(`query ($id: ID!) { scheduledActivity(id: $id) { ${fields} } }`, { id })).scheduledActivity,
    run: async (id, fields = RUN) => (await gql(`query ($id: ID!) { run(id: $id) { ${fields} } }`, { id })).run,
    /** All of an activity's runs, or with no id everybody's, oldest first. */
    async runs(id?, fields = RUN) {
      const runs = []
      for (let after; ;) {
        const text = `query ($id: ID, $after: String) {
          runs(filter: { scheduledActivityId: $id }, first: 1000, after: $after) { nodes { ${fields} } pageInfo { hasNextPage endCursor } } }`
        const { nodes, pageInfo } = (await gql(text, { id, after })).runs
        runs.push(...nodes)
        if (!pageInfo.hasNextPage) return runs.reverse()
        after = pageInfo.endCursor
      }
    },
    explain: async (id, at: number) =>
      (
        await gql('query ($id: ID!, $at: DateTime!) { explain(id: $id, at: $at) { verdict message run { id } } }', {
          id,
          at: iso(at),
        })
      ).explain,
    notifications: async (token?) =>
      (await gql('{ notifications { nodes { title message } } }', {}, token)).notifications.nodes.reverse(),
  }
}

/** Handlers that a test steers: `hold` runs until the test releases it, or, with `{ obeys: true }`, until it is aborted. */
function steeredActions() {
  const held = []
  const calls = []
  const actions = {
    ok: async (input, { runId, attempt }) => {
      calls.push({ runId, attempt, input })
      return input
    },
    fail: async (input, { runId, attempt }) => {
      calls.push({ runId, attempt, input })
      if (attempt >= (input?.until ?? Infinity)) return 'at last'
      throw Object.assign(new Error('It broke.'), input?.error)
    },
    hold: (input, context) =>
      new Promise((release) => {
        held.push({ ...context, signal: context.signal, context, release })
        if (input?.obeys) context.signal.addEventListener('abort', () => release(null))
      }),
  }
  return { actions, held, calls }
}

export const call = (action: string, input?) => ({ actionCall: { action, input } })

/** A server for this test alone, with the steered actions. It fails the test if it logs an error. */
export async function startScheduler(options: TestServerOptions = {}) {
  const { actions, held, calls } = steeredActions()
  const server = await startTestServer({ ...options, config: { actions: { ...actions, ...options.config?.actions } } })
  onTestFinished(async () => {
    await server.app.engine.stop(0)
    await server.close()
    expect(server.logs.filter((line) => line.startsWith('{"level":50'))).toEqual([])
  })
  /** As `idle` and `advance`, while attempts are held. */
  const settle = (ms = 0) => server.advance(ms, { attempts: false })
  const release = async (index: number, output = null) => {
    held[index].release(output)
    await settle()
  }
  return { ...server, ...operationsOf(server), held, calls, settle, release }
}

export const brief = (runs) => runs.map(({ status, reason }) => (reason ? `${status}/${reason}` : status))
