// Set-up through the public API, for the tests of reads.
import { expect } from 'vitest'

export const HOURLY = { every: '1h' }
export const NOTIFY = { notify: { title: 'Hello' } }

/** Calls a mutation that takes one `input`, and returns its payload after checking that it was not refused. */
export async function save(server, mutation, inputType, input, selection = '', token?) {
  const { payload } = await server.gql(
    `mutation ($input: ${inputType}!) { payload: ${mutation}(input: $input) { ${selection} userErrors { field message } } }`,
    { input },
    token,
  )
  expect(payload.userErrors).toEqual([])
  return payload
}

export async function create(server, input = {}, token?): Promise<string> {
  const whole = { schedule: HOURLY, target: NOTIFY, ...input }
  const selection = 'scheduledActivity { id }'
  const payload = await save(server, 'createScheduledActivity', 'CreateScheduledActivityInput', whole, selection, token)
  return payload.scheduledActivity.id
}

export const saveNode = (server, path, more = {}) =>
  save(server, 'saveProjectNode', 'SaveProjectNodeInput', { path, groups: ['*'], ...more })

export const tokenFor = async (server, input): Promise<string> =>
  (await save(server, 'createToken', 'CreateTokenInput', input, 'secret')).secret

export async function member(server, username, groups = []) {
  await save(server, 'saveUser', 'SaveUserInput', { username, role: 'MEMBER', groups })
  return tokenFor(server, { username })
}

export async function runNow(server, id, input?, token?): Promise<string> {
  const { runNow } = await server.gql(
    'mutation ($id: ID!, $input: JSON) { runNow(id: $id, input: $input) { run { id } userErrors { message } } }',
    { id, input },
    token,
  )
  expect(runNow.userErrors).toEqual([])
  return runNow.run.id
}

export const remove = (server, id) =>
  server.gql('mutation ($id: ID!) { deleteScheduledActivity(id: $id) { userErrors { message } } }', { id })

export const idsOf = (connection) => connection.nodes.map(({ id }) => id)

/** Every id of a list, read page by page. `between` runs after each page. */
export async function readAll(readPage, between = async () => {}) {
  const ids = []
  for (let after = null; ; await between()) {
    const page = await readPage(after)
    expect(page.pageInfo.hasPreviousPage).toBe(after !== null)
    ids.push(...idsOf(page))
    if (!page.pageInfo.hasNextPage) return ids
    after = page.pageInfo.endCursor
  }
}

export const PAGE = 'nodes { id } totalCount pageInfo { hasNextPage hasPreviousPage endCursor }'
