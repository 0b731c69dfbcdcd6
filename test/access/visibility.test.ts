import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { sees, seesSql } from '../../src/access/visibility.js'
import { select } from '../../src/db/select.js'
import { startTestServer } from '../support/server.js'
import { config, FAR_OFF, holderOf, iso, MINUTE, NO_SUCH_ID, NOOP } from './people.js'

let server, admin, mia, max, eve

beforeAll(async () => {
  server = await startTestServer({ config })
  admin = holderOf(server)
  mia = await admin.newUser('mia', { groups: ['ops'] })
  max = await admin.newUser('max', { groups: ['ops', 'web'] })
  eve = await admin.newUser('eve')
})
afterAll(() => server.close())

describe('the rule of who sees an activity', () => {
  it('is the same in SQL as for an event', async () => {
    const name = fc.constantFrom('ann', 'Ann', 'ops', '*', "o'ps", '{a,b}', 'NULL', '"', '\\')
    const agentId = fc.constantFrom(...['a', 'b', 'c'].map((digit) => NO_SUCH_ID.slice(0, -1) + digit))
    const activity = fc.record({ createdBy: name, ownedBy: fc.option(name), grantees: fc.uniqueArray(agentId) })
    const principal = fc.oneof(
      { weight: 9, arbitrary: fc.record({ isAdmin: fc.constant(false), agentId: fc.option(agentId, { freq: 2 }) }) },
      { weight: 1, arbitrary: fc.constant({ isAdmin: true, agentId: null }) },
    )
    const verdicts = new Set()
    const property = fc.asyncProperty(
      fc.array(activity, { minLength: 5, maxLength: 20 }),
      principal,
      name,
      fc.uniqueArray(name, { maxLength: 3 }),
      async (activities, kind, username, groups) => {
        const caller = { ...kind, username, groups }
        const rows = activities.map((each, id) => ({ id, created_by: each.createdBy, owned_by: each.ownedBy }))
        const grants = activities.flatMap((each, id) =>
          each.grantees.map((agent_id) => ({ activity_id: id, agent_id })),
        )
        const seen = await select(
          server.app.db,
          (bind) => `with agent_grant as (
              select * from json_to_recordset(${bind(JSON.stringify(grants))}) g(activity_id int, agent_id uuid)
            )
            select id from json_to_recordset(${bind(JSON.stringify(rows))}) a(id int, created_by text, owned_by text)
            where ${seesSql(caller, 'a', bind)} order by id`,
        )
        for (const each of activities) verdicts.add(sees(caller, each))
        expect(seen.map(({ id }) => id)).toEqual(activities.flatMap((each, id) => (sees(caller, each) ? id : [])))
      },
    )
    await fc.assert(property, { seed: 5, numRuns: 300 })
    expect(verdicts.size).toBe(2)
  })

  it('gives each caller the same activities in lists, counts, runs, and live and replayed events', async () => {
    const [agent, adminsAgent] = [await mia.newAgent(), await admin.newAgent()]
    const callers = { admin, mia, max, eve, agent, adminsAgent }
    const filter = { underNodePath: '/projects/seen' }
    await admin.must('saveProjectNode', { input: { path: '/projects/seen', groups: ['*'] } })
    const { eventCursor } = await admin.gql('{ eventCursor }')
    const subscribe = ({ token }, after = null) =>
      server.subscribe(
        'subscription ($after: String) { runEvents(after: $after, filter: {types: [FIRED]}) { run { activity { name } } } }',
        { after },
        token,
      )
    const live = Object.fromEntries(
      await Promise.all(Object.entries(callers).map(async ([who, caller]) => [who, await subscribe(caller)])),
    )

    const schedule = { runAt: iso(server.clock.now() + MINUTE) }
    const create = (who, name, fields = {}) => who.create({ name, schedule, nodePath: '/projects/seen', ...fields })
    await create(admin, 'admin')
    await create(admin, 'as mia', { runAs: 'mia' })
    await create(admin, 'of web', { ownedBy: 'web' })
    await create(mia, 'mia')
    await create(agent, 'agent')
    await mia.must('setGrant', {
      activityId: await create(max, 'of ops', { ownedBy: 'ops' }),
      agentId: agent.id,
      access: 'READ',
    })
    await server.advance(MINUTE)

    const expected = {
      admin: ['admin', 'agent', 'as mia', 'mia', 'of ops', 'of web'],
      mia: ['agent', 'mia', 'of ops'],
      max: ['of ops', 'of web'],
      eve: [],
      agent: ['agent', 'of ops'],
      adminsAgent: [],
    }
    for (const [who, caller] of Object.entries(callers)) {
      const { scheduledActivities, runs } = await caller.gql(
        `query ($a: ScheduledActivityFilter, $r: RunFilter) {
          scheduledActivities(filter: $a) { totalCount nodes { name } }
          runs(filter: $r) { totalCount nodes { activity { name } } }
        }`,
        { a: filter, r: filter },
      )
      const { length } = expected[who]
      expect(scheduledActivities.nodes.map(({ name }) => name).sort(), who).toEqual(expected[who])
      expect(runs.nodes.map(({ activity }) => activity.name).sort(), who).toEqual(expected[who])
      expect([scheduledActivities.totalCount, runs.totalCount], who).toEqual([length, length])
    }
    for (const [who, caller] of Object.entries(callers)) {
      await caller.create({ name: `end of ${who}`, schedule: { runAt: iso(0) } })
      await server.idle()
      for (const subscription of [live[who], await subscribe(caller, eventCursor)]) {
        const events = await subscription.until(({ run }) => run.activity.name === `end of ${who}`)
        const names = events.map(({ run }) => run.activity.name).filter((name) => !name.startsWith('end of'))
        expect(names.sort(), who).toEqual(expected[who])
        await subscription.close()
      }
    }
  })

  it('stops an open subscription from showing what its caller has lost', async () => {
    const lea = await admin.newUser('lea', { groups: ['temp'] })
    const agent = await lea.newAgent()
    const [ofGroup, granted] = [await admin.create({ ownedBy: 'temp' }), await lea.create()]
    await lea.must('setGrant', { activityId: granted, agentId: agent.id, access: 'READ' })
    const query = 'subscription { runEvents(filter: {types: [FIRED]}) { activityId } }'
    const [leas, agents] = [
      await server.subscribe(query, {}, lea.token),
      await server.subscribe(query, {}, agent.token),
    ]
    const fire = async (...ids) => {
      for (const id of ids) await admin.must('runNow', { id })
      await server.idle()
    }
    await fire(ofGroup, granted)
    await Promise.all([leas.take(2), agents.take(1)])

    await lea.must('setGrant', { activityId: granted, agentId: agent.id, access: null })
    const last = await agent.create()
    await fire(granted, last)
    expect(await agents.take()).toEqual([{ activityId: last }])
    await leas.take(2)

    await admin.must('saveUser', { input: { username: 'lea', groups: [] } })
    await fire(ofGroup, last)
    expect(await leas.take()).toEqual([{ activityId: last }])
  })
})

describe('what a caller may not see', () => {
  /** The answers about a hidden thing and about one that was never made, with the name taken out of each. */
  async function expectNoTrace(hidden: string, absent: string, ask: (name: string) => Promise<unknown>) {
    const answerAbout = async (name: string) => JSON.stringify(await ask(name)).replaceAll(name, '…')
    expect(await answerAbout(hidden)).toBe(await answerAbout(absent))
  }

  it('answers as an id that was never made does', async () => {
    const agent = await mia.newAgent()
    const id = await agent.create({ schedule: { every: '1h' } })
    const confirmationId = (await agent.must('runNow', { id })).confirmation.id
    const runId = (await mia.must('runNow', { id })).run.id
    const event = { projectCode: 'default', source: 's', sourceEventId: '1' }
    const eventId = (await mia.must('publishEvent', { input: event })).triggerEvent.id
    const [evesActivity, evesAgent] = [await eve.create(), await eve.newAgent()]
    const now = iso(server.clock.now())

    for (const outsider of [eve, await mia.newAgent('sibling')]) {
      const read = (query: string) => (id: string) =>
        server.raw(query, { id }, outsider.token).then(({ data, errors }) => ({ data, errors }))
      const call = (name, args) => (id: string) => outsider.attempt(name, args(id))
      const asks = [
        [id, read('query ($id: ID!) { scheduledActivity(id: $id) { id } }')],
        [id, read(`query ($id: ID!) { explain(id: $id, at: "${now}") { verdict } }`)],
        [id, read('query ($id: ID) { runs(filter: {scheduledActivityId: $id}) { totalCount } }')],
        [id, call('updateScheduledActivity', (id) => ({ id, input: { expectedRevision: 9 } }))],
        [id, call('deleteScheduledActivity', (id) => ({ id }))],
        [id, call('setEnabled', (id) => ({ id, enabled: false }))],
        [id, call('runNow', (id) => ({ id }))],
        [id, call('skipOccurrence', (id) => ({ id, at: now }))],
        [id, call('backfill', (id) => ({ id, from: now, to: now }))],
        [id, call('setGrant', (id) => ({ activityId: id, agentId: evesAgent.id, access: 'READ' }))],
        [id, read('query ($id: ID) { auditLog(activityId: $id) { nodes { operation refused changes } } }')],
        [runId, read('query ($id: ID!) { run(id: $id) { id } }')],
        [runId, call('cancelRun', (id) => ({ id }))],
        [eventId, read('query ($id: ID!) { triggerEvent(id: $id) { id } }')],
        [confirmationId, read('query ($id: ID!) { confirmation(id: $id) { id } }')],
        [confirmationId, call('answerConfirmation', (id) => ({ id, approve: true }))],
        [agent.id, call('deleteAgent', (id) => ({ id }))],
        [agent.id, call('setGrant', (id) => ({ activityId: evesActivity, agentId: id, access: 'READ' }))],
        [agent.tokenId, call('revokeToken', (id) => ({ id }))],
      ]
      for (const [hidden, ask] of asks) await expectNoTrace(hidden, NO_SUCH_ID, ask)
    }
    await expectNoTrace(agent.id, NO_SUCH_ID, (agentId) => eve.tryCreate({ agentId }))
    expect((await eve.must('publishEvent', { input: event })).deduplicated).toBe(false)
  })

  it('is not in the catalog, and cannot be told from a wrong name', async () => {
    const groups = ['ops']
    await admin.must('saveProjectNode', { input: { path: '/projects/hidden', groups } })
    await admin.must('registerAction', { input: { code: 'hidden', groups, deprecated: true } })
    await admin.must('saveEndpoint', { input: { code: 'hidden', url: 'https://hooks.example/in', groups } })
    await admin.must('publishWorkflow', { input: { code: 'hidden', groups, steps: [{ id: 'a', target: NOOP }] } })
    const catalog =
      '{ projectNodes { path } actions { code } endpoints { code } workflows { code } workflow(code: "hidden") { code } }'
    expect(JSON.stringify(await mia.gql(catalog)).match(/hidden/g)).toHaveLength(5)
    expect(JSON.stringify(await eve.gql(catalog))).not.toContain('hidden')

    for (const fields of [
      (code) => ({ nodePath: `/projects/${code}` }),
      (code) => ({ target: { actionCall: { action: code } } }),
      (code) => ({ target: { outbound: { endpoint: code } } }),
      (code) => ({ target: { workflow: { code, version: 7 } } }),
      (code) => ({ notify: [{ on: ['FAILED'], endpoint: code }] }),
    ]) {
      await expectNoTrace('hidden', 'absent', (code) => eve.cannotCreate(fields(code)))
    }
    const publish = (projectCode) =>
      eve.refused('publishEvent', { input: { projectCode, source: 's', sourceEventId: '1' } })
    await expectNoTrace('hidden', 'absent', publish)
    await expectNoTrace('mia', 'zed', (runAs) => eve.cannotCreate({ runAs }))
    await expectNoTrace('mia', 'zed', (name) => eve.cannotCreate({ notify: [{ on: ['FAILED'], usernames: [name] }] }))
  })

  it('takes no key from anybody else, and is neither matched nor pruned', async () => {
    const schedule = { onEvent: { source: 'private' } }
    const id = await mia.create({ key: 'nightly', schedule })
    const input = {
      activities: [{ key: 'nightly', schedule: FAR_OFF, target: NOOP }],
      pruneNodePath: '/projects/default',
    }
    expect((await eve.must('applyScheduledActivities', { input })).changes).toMatchObject([{ kind: 'CREATED' }])
    const event = { projectCode: 'default', source: 'private', sourceEventId: '1' }
    const query = 'query ($event: PublishEventInput!) { matchEvent(input: $event) { id } }'
    expect([(await mia.gql(query, { event })).matchEvent, (await eve.gql(query, { event })).matchEvent]).toEqual([
      [{ id }],
      [],
    ])
    await eve.must('publishEvent', { input: event })
    await server.idle()
    expect([await mia.outcomes(id), await mia.activity(id, 'revision deletedAt')]).toEqual([
      [],
      { revision: 1, deletedAt: null },
    ])
  })

  it('is every run to a worker but the one that it holds', async () => {
    await admin.must('registerAction', { input: { code: 'remote' } })
    const worker = await admin.withToken({ workerActions: ['remote'] })
    const id = await admin.create({ target: { actionCall: { action: 'remote' } }, overlapPolicy: 'ALLOW' })
    const runIds = [(await admin.must('runNow', { id })).run.id, (await admin.must('runNow', { id })).run.id]
    const [{ run: held }] = (await worker.must('claimRuns', { actions: ['remote'] })).claimed
    const read = async (id) =>
      (await worker.gql('query ($id: ID!) { run(id: $id) { activity { runs { nodes { id } } } } }', { id })).run
    expect(await read(held.id)).toEqual({ activity: { runs: { nodes: [held] } } })
    expect(await read(runIds.find((each) => each !== held.id))).toBeNull()
    expect((await worker.refused('claimRuns', { actions: ['hidden'] })).code).toBe('FORBIDDEN')
  })
})
