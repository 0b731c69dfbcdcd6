import { expect } from 'vitest'

export const CREATE = `mutation ($input: CreateScheduledActivityInput!) {
  createScheduledActivity(input: $input) { scheduledActivity { id } userErrors { field message } }
}`

export const YEARLY_NOTE = { schedule: { cron: '0 0 1 1 *' }, target: { notify: { title: 'Hello' } } }

/** Runs one mutation that must not be refused, and returns its payload. */
export async function mutate(server, call: string, selection = '', token?: string) {
  const { result } = await server.gql(`mutation { result: ${call} { ${selection} userErrors { message } } }`, {}, token)
  expect(result.userErrors).toEqual([])
  return result
}

export async function create(server, input = {}, token?: string): Promise<string> {
  const { createScheduledActivity: result } = await server.gql(CREATE, { input: { ...YEARLY_NOTE, ...input } }, token)
  expect(result.userErrors).toEqual([])
  return result.scheduledActivity.id
}

/** Creates them in one commit. */
export async function createMany(server, keys: string[], input = {}): Promise<string[]> {
  const { applyScheduledActivities: result } = await server.gql(
    `mutation ($activities: [CreateScheduledActivityInput!]!) {
      applyScheduledActivities(input: { activities: $activities }) { changes { id } userErrors { message } }
    }`,
    { activities: keys.map((key) => ({ ...YEARLY_NOTE, key, ...input })) },
  )
  expect(result.userErrors).toEqual([])
  return result.changes.map(({ id }) => id)
}

export const numbered = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`)

export async function runNow(server, id: string, token?: string): Promise<string> {
  const { run } = await mutate(server, `runNow(id: "${id}")`, 'run { id }', token)
  await server.idle()
  return run.id
}

export async function addMember(server, username: string, groups: string[] = [], tokenInput = '') {
  await mutate(server, `saveUser(input: { username: "${username}", groups: ${JSON.stringify(groups)} })`)
  const made = await mutate(
    server,
    `createToken(input: { username: "${username}" ${tokenInput} })`,
    'secret token { id }',
  )
  return { token: made.secret as string, tokenId: made.token.id as string }
}

export const cursorNow = async (server): Promise<string> => (await server.gql('{ eventCursor }')).eventCursor
