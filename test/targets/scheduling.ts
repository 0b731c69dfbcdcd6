// What these tests do with a server, as its users would.
import { expect } from 'vitest'

const ERRORS = 'userErrors { code field message }'
const FACTS = `id status reason message attempt input output progress commitSha workflowVersion stepId seq nextAttemptAt
  error { type message } log { text }`
const RUN = `${FACTS} children(first: 200) { totalCount nodes { ${FACTS} children(first: 3) { nodes { status output } } } }`
/** Not within any test's time. */
export const NEW_YEAR = { cron: '0 0 1 1 *' }
export const ONCE = { execution: { retryPolicy: { maximumAttempts: 1 } } }

function accepted(payload) {
  expect(payload.userErrors).toEqual([])
  return payload
}

/** The one refusal, with its field as a dotted path. */
export function refusalOf({ userErrors }) {
  expect(userErrors).toHaveLength(1)
  return { ...userErrors[0], field: userErrors[0].field.join('.') }
}

export function schedulingOn(server, token = server.token) {
  const query = async (text, variables?) => Object.values(await server.gql(text, variables, token))[0]
  const mutation = (name, type, fields) => (input) =>
    query(`mutation ($input: ${type}!) { ${name}(input: $input) { ${fields} ${ERRORS} } }`, { input })
  const ACTIVITY = 'scheduledActivity { id revision definition }'

  const attempt = {
    node: mutation('saveProjectNode', 'SaveProjectNodeInput', 'projectNode { path name state definition }'),
    calendar: mutation('saveCalendar', 'SaveCalendarInput', 'calendar { code name timeZone definition }'),
    endpoint: mutation('saveEndpoint', 'SaveEndpointInput', 'secret endpoint { code url definition }'),
    action: mutation('registerAction', 'RegisterActionInput', 'action { code kind description groups deprecated }'),
    workflow: mutation('publishWorkflow', 'PublishWorkflowInput', 'workflow { version definition steps { id needs } }'),
    create: (target, more = {}) =>
      mutation(
        'createScheduledActivity',
        'CreateScheduledActivityInput',
        ACTIVITY,
      )({ schedule: NEW_YEAR, target, ...more }),
    update: (id, input) =>
      query(
        `mutation ($id: ID!, $input: UpdateScheduledActivityInput!) {
          updateScheduledActivity(id: $id, input: $input) { ${ACTIVITY} ${ERRORS} } }`,
        { id, input },
      ),
  }
  const create = async (target, more?) => accepted(await attempt.create(target, more)).scheduledActivity
  const read = (id) => query(`query ($id: ID!) { run(id: $id) { ${RUN} } }`, { id })
  const start = async ({ id }, input?) =>
    accepted(
      await query(`mutation ($id: ID!, $input: JSON) { runNow(id: $id, input: $input) { run { id } ${ERRORS} } }`, {
        id,
        input,
      }),
    ).run.id
  const fire = async (activity, input?) => {
    const id = await start(activity, input)
    await server.idle()
    return read(id)
  }

  return {
    token,
    query,
    /** Mutations that may be refused. */
    attempt,
    node: async (input) => accepted(await attempt.node(input)).projectNode,
    calendar: async (input) => accepted(await attempt.calendar(input)).calendar,
    endpoint: async (input) => accepted(await attempt.endpoint(input)),
    action: async (input) => accepted(await attempt.action(input)).action,
    workflow: async (input) => accepted(await attempt.workflow(input)).workflow,
    update: async (id, input) => accepted(await attempt.update(id, input)).scheduledActivity,
    create,
    read,
    /** Fires it, and resolves to the run's id. */
    start,
    /** Fires it, and resolves to the run once nothing more can happen at this time. */
    fire,
    run: async (target, more?, input?) => fire(await create(target, more), input),
    runsOf: async ({ id }) =>
      (
        await query(`query ($id: ID) { runs(filter: { scheduledActivityId: $id }, first: 5) { nodes { ${RUN} } } }`, {
          id,
        })
      ).nodes,
    cancel: async (id) => accepted(await query(`mutation ($id: ID!) { cancelRun(id: $id) { ${ERRORS} } }`, { id })),
    publish: async (input) => accepted(await mutation('publishEvent', 'PublishEventInput', '')(input)),
    /** Resolves to the run once it fits. */
    async until(id, fitting) {
      await expect.poll(() => read(id), { timeout: 30_000 }).toMatchObject(fitting)
      return read(id)
    },
    async member(username, groups: string[] = []) {
      accepted(await mutation('saveUser', 'SaveUserInput', '')({ username, groups }))
      const { secret } = accepted(await mutation('createToken', 'CreateTokenInput', 'secret')({ username }))
      return schedulingOn(server, secret)
    },
  }
}

export const logOf = (run) => run.log.map((line) => line.text)
export const stepsOf = (run) => Object.fromEntries(run.children.nodes.map((child) => [child.stepId, child]))
