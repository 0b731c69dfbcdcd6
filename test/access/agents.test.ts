import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { LIMITS } from '../../src/model/limits.js'
import { startTestServer } from '../support/server.js'
import { config, FAR_OFF, holderOf, iso, MINUTE, NOOP, times } from './people.js'

let server, admin, mia

beforeAll(async () => {
  server = await startTestServer({ config })
  admin = holderOf(server)
  mia = await admin.newUser('mia', { groups: ['ops'] })
})
afterAll(() => server.close())

const DAILY = { cron: '0 9 * * *' }
const grant = (activityId, agent, access) => mia.must('setGrant', { activityId, agentId: agent.id, access })

describe('an agent', () => {
  it('is bound to what it creates, with a WRITE that cannot be taken away', async () => {
    const agent = await mia.newAgent('planner', { conversationId: 'chat-1' })
    const id = await agent.create()
    expect(await mia.activity(id, 'createdBy conversationId agent { name } grants { agent { id } access }')).toEqual({
      createdBy: 'mia',
      conversationId: 'chat-1',
      agent: { name: 'planner' },
      grants: [{ agent: { id: agent.id }, access: 'WRITE' }],
    })
    for (const who of [mia, admin]) {
      for (const access of ['READ', null]) {
        expect((await who.refused('setGrant', { activityId: id, agentId: agent.id, access })).code).toBe('FORBIDDEN')
      }
    }
  })

  it('sees an activity with READ, and changes it only with WRITE', async () => {
    const agent = await mia.newAgent()
    const id = await mia.create({ key: 'granted', schedule: DAILY })
    const runId = (await mia.must('runNow', { id })).run.id
    const changes = {
      updateScheduledActivity: { id, input: { name: 'renamed' } },
      applyScheduledActivities: {
        input: { activities: [{ key: 'granted', name: 'applied', schedule: DAILY, target: NOOP }] },
      },
      skipOccurrence: { id, at: '2031-01-01T09:00:00Z' },
      setEnabled: { id, enabled: false },
      runNow: { id },
      deleteScheduledActivity: { id },
    }
    expect(await agent.activity(id)).toBeNull()
    await grant(id, agent, 'READ')
    expect(await agent.activity(id)).toEqual({ id })
    for (const [name, args] of Object.entries({ ...changes, cancelRun: { id: runId } })) {
      expect((await agent.refused(name, args)).code, name).toBe('FORBIDDEN')
    }
    await grant(id, agent, 'WRITE')
    for (const [name, args] of Object.entries(changes)) await agent.must(name, args)
    await grant(id, agent, null)
    expect(await agent.activity(id)).toBeNull()
  })

  it("neither replaces nor learns of its user's activity by using the same key", async () => {
    const id = await mia.create({ key: 'private' })
    const activities = [{ key: 'private', schedule: DAILY, target: NOOP }]
    const { changes } = await (await mia.newAgent()).must('applyScheduledActivities', { input: { activities } })
    expect(changes).toMatchObject([{ kind: 'CREATED' }])
    expect(await mia.activity(id, 'revision')).toEqual({ revision: 1 })
  })

  it('is announced when its grant changes, and only then', async () => {
    const [agent, id] = [await mia.newAgent(), await mia.create()]
    const events = await server.subscribe('subscription { activityEvents { type activity { id } } }', {}, mia.token)
    for (const access of ['READ', 'READ', null, null]) await grant(id, agent, access)
    await mia.must('setEnabled', { id, enabled: false })
    expect((await events.until(({ type }) => type === 'DISABLED')).map(({ type }) => type)).toEqual([
      'UPDATED',
      'UPDATED',
      'DISABLED',
    ])
    await events.close()
  })

  it('binds a one-off to another agent of its user, and never a recurring activity', async () => {
    const [agent, sibling] = [await mia.newAgent(), await mia.newAgent()]
    const id = await agent.create({ agentId: sibling.id })
    expect(await sibling.activity(id, 'agent { id }')).toEqual({ agent: { id: sibling.id } })
    for (const schedule of [DAILY, { every: '1d' }, { onEvent: { source: 's' } }]) {
      expect((await agent.cannotCreate({ agentId: sibling.id, schedule })).code).toBe('FORBIDDEN')
    }
    await grant(id, agent, 'WRITE')
    expect((await agent.refused('updateScheduledActivity', { id, input: { schedule: DAILY } })).code).toBe('FORBIDDEN')
    await sibling.must('updateScheduledActivity', { id, input: { schedule: DAILY } })
    await mia.create({ agentId: sibling.id, schedule: DAILY })
  })

  it('does not prune', async () => {
    const input = { activities: [], pruneNodePath: '/projects/default' }
    expect((await (await mia.newAgent()).refused('applyScheduledActivities', { input })).code).toBe('FORBIDDEN')
  })

  it("has a member's rights when its user is an admin", async () => {
    const agent = await admin.newAgent()
    await admin.must('saveProjectNode', { input: { path: '/projects/admins' } })
    expect((await agent.cannotCreate({ nodePath: '/projects/admins' })).code).toBe('NOT_FOUND')
    expect((await agent.cannotCreate({ runAs: 'mia' })).code).toBe('FORBIDDEN')
    const useless = { activityId: await mia.create(), agentId: agent.id, access: 'READ' }
    expect((await admin.refused('setGrant', useless)).code).toBe('INVALID')
  })

  it("shows its grants and figures to its own user, not to the activity's group", async () => {
    const max = await admin.newUser('max', { groups: ['ops'] })
    const [bound, reader] = [await mia.newAgent('bound'), await mia.newAgent('reader')]
    const id = await bound.create({ ownedBy: 'ops' })
    await grant(id, reader, 'READ')
    const fields = 'grants { agent { name quotas { kind } } }'
    expect((await mia.activity(id, fields)).grants.map(({ agent }) => [agent.name, agent.quotas.length])).toEqual([
      ['bound', 4],
      ['reader', 4],
    ])
    expect((await max.activity(id, fields)).grants).toEqual([{ agent: { name: 'bound', quotas: [] } }])
  })

  it('takes its tokens, grants, requests and bound activities with it when deleted', async () => {
    const agent = await mia.newAgent()
    const bound = await agent.create({ schedule: { runAt: iso(server.clock.now() + MINUTE) } })
    const granted = await mia.create()
    await grant(granted, agent, 'WRITE')
    const { confirmation } = await agent.must('runNow', { id: granted })
    await mia.must('deleteAgent', { id: agent.id })
    await server.advance(MINUTE)

    expect(await agent.signsIn()).toBe(false)
    expect(await mia.activity(bound, 'disabledReason lastRun { id }')).toEqual({
      disabledReason: 'DELETED',
      lastRun: null,
    })
    expect(await mia.activity(granted, 'enabled grants { access }')).toEqual({ enabled: true, grants: [] })
    expect((await mia.refused('answerConfirmation', { id: confirmation.id, approve: true })).code).toBe('CONFLICT')
    expect((await mia.gql('{ me { user { agents { id } } } }')).me.user.agents).not.toContainEqual({ id: agent.id })
    expect((await mia.cannotCreate({ agentId: agent.id })).code).toBe('NOT_FOUND')
  })
})

describe('a confirmation', () => {
  async function asked(operation = 'runNow', args = {}) {
    const agent = await mia.newAgent()
    const id = await agent.create({ schedule: FAR_OFF })
    const payload = await agent.must(operation, { id, ...args })
    const answer = (approve: boolean) => mia.attempt('answerConfirmation', { id: payload.confirmation.id, approve })
    const read = async (who, fields = 'status') =>
      (await who.gql(`query ($id: ID!) { confirmation(id: $id) { ${fields} } }`, payload.confirmation)).confirmation
    return { agent, id, payload, answer, read }
  }

  it('is all that runNow gives an agent, and fires once when approved', async () => {
    const { agent, id, payload, answer, read } = await asked('runNow', { input: { n: 1 } })
    expect(payload).toMatchObject({
      run: null,
      confirmation: { status: 'PENDING', operation: 'RUN_NOW', expiresAt: iso(server.clock.now() + 15 * MINUTE) },
    })
    expect(await mia.outcomes(id)).toEqual([])
    const { confirmations } = await mia.gql('{ confirmations { input activity { id } agent { id } } }')
    expect(confirmations).toContainEqual({ input: { n: 1 }, activity: { id }, agent: { id: agent.id } })

    const answers = await times(5, () => answer(true))
    const [approved, ...others] = answers.sort((a, b) => a.userErrors.length - b.userErrors.length)
    expect(approved).toMatchObject({ confirmation: { status: 'APPROVED' }, run: { cause: 'MANUAL', input: { n: 1 } } })
    expect(others.map(({ userErrors }) => userErrors[0].code)).toEqual(Array(4).fill('CONFLICT'))
    await server.idle()
    expect(await mia.outcomes(id)).toEqual(['SUCCEEDED'])
    expect(await read(agent, 'status run { id }')).toEqual({ status: 'APPROVED', run: { id: approved.run.id } })
  })

  it('leaves the stored input in place when the agent gave none', async () => {
    const agent = await mia.newAgent()
    const id = await agent.create({ target: { actionCall: { action: 'noop', input: { stored: true } } } })
    const { confirmation } = await agent.must('runNow', { id })
    expect((await mia.must('answerConfirmation', { id: confirmation.id, approve: true })).run.input).toEqual({
      stored: true,
    })
  })

  it('is all that a delete gives an agent, and deletes when approved', async () => {
    const { id, answer } = await asked('deleteScheduledActivity')
    expect(await mia.activity(id, 'deletedAt')).toEqual({ deletedAt: null })
    expect(await answer(true)).toMatchObject({ confirmation: { status: 'APPROVED', operation: 'DELETE' }, run: null })
    expect(await mia.activity(id, 'deletedAt')).toEqual({ deletedAt: iso(server.clock.now()) })
  })

  it('stays denied', async () => {
    const { id, answer } = await asked()
    expect((await answer(false)).confirmation.status).toBe('DENIED')
    expect((await answer(true)).userErrors[0].code).toBe('CONFLICT')
    expect(await mia.outcomes(id)).toEqual([])
  })

  it.each([
    ['after 15 minutes', () => server.advance(1)],
    ['with a new revision', ({ agent, id }) => agent.must('updateScheduledActivity', { id, input: { metadata: 1 } })],
    ['with its activity', ({ id }) => mia.must('deleteScheduledActivity', { id })],
  ])('expires %s', async (_name, overtake) => {
    const request = await asked()
    await server.advance(15 * MINUTE - 1)
    expect(await request.read(mia)).toEqual({ status: 'PENDING' })
    await overtake(request)
    expect(await request.read(mia)).toEqual({ status: 'EXPIRED' })
    expect((await request.answer(true)).userErrors[0].code).toBe('CONFLICT')
    expect((await request.agent.gql('{ confirmations { id } }')).confirmations).toEqual([])
    expect(await mia.outcomes(request.id)).toEqual([])
  })

  it('is refused once the agent has lost its WRITE', async () => {
    const [agent, id] = [await mia.newAgent(), await mia.create()]
    await grant(id, agent, 'WRITE')
    const { confirmation } = await agent.must('deleteScheduledActivity', { id })
    for (const access of ['READ', null]) {
      await grant(id, agent, access)
      expect((await mia.refused('answerConfirmation', { id: confirmation.id, approve: true })).code).toBe('FORBIDDEN')
    }
    expect(await mia.activity(id, 'deletedAt')).toEqual({ deletedAt: null })
  })

  it('is asked once for one idempotency key, and that key fires once', async () => {
    const { agent, id, payload, answer } = await asked('runNow', { idempotencyKey: 'k' })
    expect((await agent.must('runNow', { id, idempotencyKey: 'k' })).confirmation).toEqual(payload.confirmation)
    const { run } = await answer(true)
    expect(await mia.must('runNow', { id, idempotencyKey: 'k' })).toMatchObject({
      deduplicated: true,
      run: { id: run.id },
    })
  })

  it('cannot be asked for without end', async () => {
    const { agent, id } = await asked()
    await times(LIMITS.pendingConfirmationsPerAgent - 1, () => agent.must('runNow', { id }))
    expect((await agent.refused('runNow', { id })).code).toBe('TOO_LARGE')
    await server.advance(15 * MINUTE)
    await agent.must('runNow', { id })
  })
})
