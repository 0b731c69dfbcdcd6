import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { config, FAR_OFF, holderOf, iso, MINUTE, NOOP } from './people.js'

let server, admin, mia, max, receiver

beforeAll(async () => {
  const fail = { handler: () => Promise.reject(Object.assign(new Error('no'), { retryable: false })), groups: ['*'] }
  server = await startTestServer({ config: { actions: { ...config.actions, fail } } })
  receiver = await startReceiver()
  admin = holderOf(server)
  mia = await admin.newUser('mia', { groups: ['ops'] })
  max = await admin.newUser('max', { groups: ['ops'] })
})
afterAll(() => Promise.all([server.close(), receiver.close()]))

const soon = () => ({ runAt: iso(server.clock.now() + MINUTE) })
const update = (who, id, input) => who.attempt('updateScheduledActivity', { id, input })
const codeOf = ({ userErrors }) => userErrors[0]?.code ?? 'done'

describe('runAs', () => {
  it("is an admin's to set or change", async () => {
    expect(await mia.cannotCreate({ runAs: 'admin' })).toMatchObject({ code: 'FORBIDDEN', field: ['input', 'runAs'] })
    const id = await admin.create({ runAs: 'mia', ownedBy: 'ops' })
    for (const runAs of ['max', null]) expect(codeOf(await update(mia, id, { runAs }))).toBe('FORBIDDEN')
    expect(codeOf(await update(mia, id, { runAs: 'mia', name: 'same user' }))).toBe('done')
    expect((await mia.must('runNow', { id })).run.runAs).toBe('mia')
  })

  it.each([
    ['target', { actionCall: { action: 'noop', input: { other: true } } }],
    ['metadata', { other: true }],
    ['execution', { startToCloseTimeout: '1m' }],
    ['notify', [{ on: ['SUCCEEDED'], groups: ['ops'] }]],
  ])('keeps the %s from the rest of the group, by update and by apply', async (field, value) => {
    const stored = { key: field, schedule: FAR_OFF, target: NOOP, ownedBy: 'ops' }
    const id = await mia.create(stored)
    expect((await update(max, id, { [field]: value })).userErrors).toMatchObject([
      { code: 'FORBIDDEN', field: ['input', field] },
    ])
    const apply = (fields) =>
      max.attempt('applyScheduledActivities', { input: { activities: [{ ...stored, ...fields }] } })
    expect(codeOf(await apply({ [field]: value }))).toBe('FORBIDDEN')
    expect(codeOf(await apply({ name: 'renamed' }))).toBe('done')
    expect(codeOf(await update(mia, id, { [field]: value }))).toBe('done')
    expect(codeOf(await update(max, id, { [field]: value, schedule: { every: '7d' } }))).toBe('done')
  })

  it('keeps the rest of the group from supplying an input', async () => {
    const id = await mia.create({ ownedBy: 'ops' })
    expect(await max.refused('runNow', { id, input: { a: 1 } })).toMatchObject({ code: 'FORBIDDEN', field: ['input'] })
    expect((await max.must('runNow', { id })).run.runAs).toBe('mia')
  })

  it('keeps the rest of the group from supplying an input through an event of their own', async () => {
    const id = await mia.create({ ownedBy: 'ops', schedule: { onEvent: { source: 'git' } } })
    const publish = (who) =>
      who.must('publishEvent', { input: { projectCode: 'default', source: 'git', sourceEventId: '1' } })
    await publish(max)
    await server.idle()
    expect(await mia.outcomes(id)).toEqual([])
    // A producer's event reaches a member only where a node names one of its groups.
    await admin.must('saveProjectNode', { input: { path: '/projects/default', groups: ['*', 'ops'] } })
    for (const who of [mia, await admin.withToken({ producerProjects: ['default'] })]) await publish(who)
    await server.idle()
    expect(await mia.outcomes(id)).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  })

  it.each([
    ['is disabled', 'one', (username) => admin.must('saveUser', { input: { username, disabled: true } })],
    ['leaves the group', 'two', (username) => admin.must('saveUser', { input: { username, groups: [] } })],
    [
      'loses the node',
      'three',
      (code) => admin.must('saveProjectNode', { input: { path: `/projects/${code}`, groups: [] } }),
    ],
    ['loses the endpoint', 'four', (code) => admin.must('saveEndpoint', { input: { code, groups: [] } })],
  ])('is checked again when it fires, and rejected once the user %s', async (_name, code, takeAway) => {
    const groups = [code]
    const user = await admin.newUser(code, { groups })
    await admin.must('saveProjectNode', { input: { path: `/projects/${code}`, groups } })
    await admin.must('saveEndpoint', { input: { code, url: receiver.url, groups } })
    const id = await user.create({
      nodePath: `/projects/${code}`,
      schedule: soon(),
      target: { outbound: { endpoint: code } },
    })
    await user.must('runNow', { id })
    await server.idle()
    await takeAway(code)
    await server.advance(MINUTE)
    expect(await admin.outcomes(id)).toEqual(['SUCCEEDED', 'REJECTED/FORBIDDEN'])
  })

  it("lets only an admin's own URL reach this machine", async () => {
    const target = (path: string) => ({ outbound: { url: `${receiver.url}/${path}` } })
    const fire = async (who, path: string) => {
      const { scheduledActivity } = await who.tryCreate({ target: target(path) })
      if (scheduledActivity) await admin.must('runNow', { id: scheduledActivity.id })
    }
    await Promise.all([fire(admin, 'admin'), fire(mia, 'member'), fire(await admin.newAgent(), 'agent')])
    const id = await admin.create({ target: target('written'), runAs: 'mia', ownedBy: 'ops' })
    await update(mia, id, { target: target('edited') })
    await admin.must('runNow', { id })
    await server.idle()
    const paths = receiver.requests.map(({ path }) => path)
    expect(paths).toContain('/admin')
    for (const path of ['/member', '/agent', '/edited']) expect(paths).not.toContain(path)
  })
})

describe('ownedBy and notify', () => {
  it('name only the member itself and its groups', async () => {
    const on = ['FAILED']
    for (const fields of [
      { ownedBy: 'web' },
      { notify: [{ on, usernames: ['max'] }] },
      { notify: [{ on, groups: ['web'] }] },
    ]) {
      expect((await mia.cannotCreate(fields)).code).toBe('FORBIDDEN')
      expect(codeOf(await update(mia, await mia.create(), fields))).toBe('FORBIDDEN')
    }
    await mia.create({ ownedBy: 'ops', notify: [{ on, usernames: ['mia'], groups: ['ops'] }] })
  })

  it('tell a failure to the owning group and nobody else', async () => {
    const groups = ['oncall']
    const people = [
      await admin.newUser('ann', { groups }),
      await admin.newUser('bo', { groups }),
      await admin.newUser('cy'),
    ]
    await people[0].create({ ownedBy: 'oncall', schedule: soon(), target: { actionCall: { action: 'fail' } } })
    await server.advance(MINUTE)
    const told = await Promise.all(people.map((who) => who.gql('{ notifications { nodes { run { status } } } }')))
    const failure = { run: { status: 'FAILED' } }
    expect(told.map(({ notifications }) => notifications.nodes)).toEqual([[failure], [failure], []])
  })
})

it('lets a producer publish to its own projects alone', async () => {
  await admin.must('saveProjectNode', { input: { path: '/projects/shop' } })
  const producer = await admin.withToken({ producerProjects: ['shop'] })
  const event = (projectCode) => ({ input: { projectCode, source: 's', sourceEventId: '1' } })
  await producer.must('publishEvent', event('shop'))
  const [real, absent] = [
    await producer.refused('publishEvent', event('default')),
    await producer.refused('publishEvent', event('absent')),
  ]
  expect(real.code).toBe(absent.code)
})
