import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { config, FAR_OFF, holderOf, NOOP } from '../access/people.js'
import { startTestServer } from '../support/server.js'

let server, admin
beforeAll(async () => {
  server = await startTestServer({ config })
  admin = holderOf(server)
})
afterAll(() => server.close())

const call = async (who, field, type, input, more, selection = '') =>
  (
    await who.gql(
      `mutation ($input: ${type}!) { result: ${field}(input: $input, ${more}) { ${selection} userErrors { code field } } }`,
      { input },
    )
  ).result

describe('createOnly', () => {
  it.each([
    ['saveProjectNode', 'SaveProjectNodeInput', 'path', { path: '/projects/site/' }],
    ['saveCalendar', 'SaveCalendarInput', 'code', { code: 'off' }],
    ['saveEndpoint', 'SaveEndpointInput', 'code', { code: 'hook', url: 'https://receiver.invalid/' }],
    ['registerAction', 'RegisterActionInput', 'code', { code: 'far' }],
    ['publishWorkflow', 'PublishWorkflowInput', 'code', { code: 'flow', steps: [{ id: 'a', target: NOOP }] }],
    ['saveUser', 'SaveUserInput', 'username', { username: 'kim' }],
  ])(
    'lets one of several calls of %s at once through, and audits the subject of each',
    async (field, type, key, input) => {
      const answers = await Promise.all([1, 2, 3].map(() => call(admin, field, type, input, 'createOnly: true')))
      const conflict = { code: 'CONFLICT', field: ['input', key] }
      expect(answers.flatMap(({ userErrors }) => userErrors)).toEqual([conflict, conflict])
      const { done, refused } = await admin.gql(`{
      done: auditLog(operation: "${field}", refused: false, username: "admin") { nodes { subject } }
      refused: auditLog(subject: "${input[key]}", refused: true) { nodes { operation } } }`)
      expect(done.nodes).toEqual([{ subject: input[key].replace(/\/$/, '') }])
      expect(refused.nodes).toEqual([{ operation: field }, { operation: field }])
    },
  )
})

it('refuses to publish over a version that the caller has not seen', async () => {
  const input = { code: 'edited', steps: [{ id: 'a', target: NOOP }] }
  const publish = () => call(admin, 'publishWorkflow', 'PublishWorkflowInput', input, 'expectedVersion: 1')
  await admin.must('publishWorkflow', { input })
  expect((await publish()).userErrors).toEqual([])
  expect((await publish()).userErrors).toEqual([{ code: 'CONFLICT', field: ['expectedVersion'] }])
})

it('carries only an overlap policy that was chosen over a change of kind', async () => {
  async function policyAsEvent(first, ...edits) {
    const id = await admin.create({ schedule: { cron: '0 0 * * *' }, ...first })
    for (const input of [...edits, { schedule: { onEvent: { source: 's' } } }])
      await admin.must('updateScheduledActivity', { id, input })
    return (await admin.gql(`{ scheduledActivity(id: "${id}") { overlapPolicy } }`)).scheduledActivity.overlapPolicy
  }
  expect(await policyAsEvent({ allowParallelExecution: false })).toBe('QUEUE')
  expect(await policyAsEvent({ allowParallelExecution: true }, { allowParallelExecution: false })).toBe('QUEUE')
  expect(await policyAsEvent({ overlapPolicy: 'SKIP' })).toBe('SKIP')
})

describe('an idempotency key', () => {
  const create = (who, input = {}) =>
    call(
      who,
      'createScheduledActivity',
      'CreateScheduledActivityInput',
      { schedule: FAR_OFF, target: NOOP, ...input },
      'idempotencyKey: "k"',
      'scheduledActivity { id } deduplicated',
    )

  it("makes one activity of many calls at once, and is each caller's own", async () => {
    const answers = await Promise.all([1, 2, 3, 4].map(() => create(admin, { key: 'once' })))
    expect(new Set(answers.map(({ scheduledActivity }) => scheduledActivity.id)).size).toBe(1)
    expect(answers.map(({ deduplicated }) => deduplicated).sort()).toEqual([false, true, true, true])
    const mia = await admin.newUser('mia')
    expect((await create(mia, { maximumRunCount: 0 })).userErrors).toHaveLength(1)
    expect((await create(mia)).deduplicated).toBe(false)
    expect((await create(await mia.newAgent())).deduplicated).toBe(false)
  })

  it('makes one agent, and leaves one valid token', async () => {
    const lee = await admin.newUser('lee')
    const agent = () => lee.gql('mutation { createAgent(name: "a", idempotencyKey: "k") { agent { id } } }')
    expect([await agent(), await agent()]).toEqual(Array(2).fill(await agent()))
    const token = () => call(lee, 'createToken', 'CreateTokenInput', {}, 'idempotencyKey: "k"', 'secret token { id }')
    const [lost, kept] = [await token(), await token()]
    await expect(server.gql('{ serverTime }', {}, lost.secret)).rejects.toThrow('UNAUTHENTICATED')
    expect(await server.gql('{ me { tokenId } }', {}, kept.secret)).toEqual({ me: { tokenId: kept.token.id } })
  })
})

it('sets several quotas or none, and holds every conversation to the default', async () => {
  const agent = await (await admin.newUser('joe')).newAgent()
  const limits = [
    { kind: 'ACTIVE', limit: 7 },
    { kind: 'DAILY_CONVERSATION_FIRES', limit: 3 },
  ]
  const defaults = async () => (await admin.gql('{ defaultQuotas { kind limit } }')).defaultQuotas
  const before = await defaults()
  const input = { limits: [...limits, { kind: 'RECURRING', limit: -1 }] }
  expect(await admin.refused('setQuotas', { input })).toMatchObject({ field: ['input', 'limits', '2', 'limit'] })
  expect(await defaults()).toEqual(before)
  await admin.must('setQuotas', { input: { limits } })
  expect(await defaults()).toEqual(expect.arrayContaining(limits))
  expect((await agent.gql('{ me { agent { quotas { kind limit } } } }')).me.agent.quotas).toEqual(
    expect.arrayContaining([{ kind: 'ACTIVE', limit: 100 }, limits[1]]),
  )
})
