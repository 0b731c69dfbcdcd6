import { expect, it } from 'vitest'
import { FROM_VARIABLE } from '../../src/access/token-secret.js'
import { ensureAdmin } from '../../src/services/tokens/first-admin.js'
import { call, DAY, HOUR, iso, onPostgres, startScheduler } from '../support/scheduler.js'

it('removes trigger events with their runs, and notifications and audit entries in their own time', async () => {
  const s = await startScheduler({ settings: { keepRuns: 2 * DAY, keepAudit: 5 * DAY } })
  await s.create({ schedule: { onEvent: { source: 'shop' } }, target: { notify: { title: 'Sold' } } })
  const publish = (source, sourceEventId) =>
    s.must('publishEvent', { input: { projectCode: 'default', source, sourceEventId } })
  const ids = [(await publish('unheard', '0')).triggerEvent.id]
  for (let count = 1; count <= 11; count++) ids.push((await publish('shop', `${count}`)).triggerEvent.id)
  await s.idle()
  async function kept() {
    const events = await s.gql(
      `{ ${ids.map((id, index) => `e${index}: triggerEvent(id: "${id}") { sourceEventId }`)} }`,
    )
    return {
      events: Object.values(events).flatMap((event) => (event ? Number(event.sourceEventId) : [])),
      notifications: (await s.notifications()).length,
      audited: (await s.gql('{ auditLog { nodes { operation } } }')).auditLog.nodes.filter(
        ({ operation }) => operation === 'publishEvent',
      ).length,
    }
  }

  await s.advance(DAY)
  expect(await kept()).toMatchObject({ events: { length: 12 }, notifications: 11, audited: 12 })
  await s.advance(2 * DAY)
  expect(await kept()).toEqual({ events: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11], notifications: 0, audited: 12 })
  await s.advance(3 * DAY)
  expect(await kept()).toMatchObject({ audited: 0 })
  expect((await publish('shop', '1')).deduplicated).toBe(false)
})

const rowsOf = async ({ app }, id) =>
  (
    await app.db.query(
      `select (select count(*) from activity where id = $1) + (select count(*) from activity_state where id = $1) as own,
         ${['revision', 'enabling', 'run_history'].map((table) => `(select count(*) from ${table} where activity_id = $1) as ${table.split('_')[0]}`)}`,
      [id],
    )
  )[0]
const waiting = { schedule: { onEvent: { source: 'shop' } }, target: call('ok') }

it('removes a deleted activity with all its history, once that is older than the runs that are kept', async () => {
  const s = await startScheduler({ settings: { keepRuns: 2 * DAY } })
  const [deleted, live] = [await s.create(waiting), await s.create(waiting)]
  for (const { id } of [deleted, live]) await s.runNow(id)
  await s.advance(3 * DAY)
  await s.must('delete', { id: deleted.id })
  await s.advance(DAY)
  expect(await s.runs(deleted.id)).toHaveLength(1)
  await s.advance(2 * DAY)
  expect(await rowsOf(s, deleted.id)).toEqual({ own: 0, revision: 0, enabling: 0, run: 0 })
  expect(await s.activity(deleted.id)).toBeNull()
  expect(await rowsOf(s, live.id)).toMatchObject({ own: 2, revision: 1, run: 1 })
  const { auditLog } = await s.gql(`{ auditLog(activityId: "${deleted.id}") { nodes { activity { id } } } }`)
  expect(auditLog.nodes).toEqual(Array(3).fill({ activity: null }))
})

it('removes old revisions and enablings, also of an activity that never ran, but none that a run carries out', async () => {
  const s = await startScheduler({ settings: { keepRuns: 2 * DAY } })
  const [idle, ran] = [await s.create(waiting), await s.create(waiting)]
  for (const name of ['second', 'third', 'fourth']) {
    if (name === 'fourth') await s.runNow(ran.id)
    await s.advance(1000)
    for (const { id } of [idle, ran]) await s.update(id, { name })
    await s.setEnabled(idle.id, name === 'third')
  }
  await s.advance(DAY)
  expect(await rowsOf(s, idle.id)).toMatchObject({ revision: 4 })
  await s.advance(2 * DAY)
  expect(await rowsOf(s, idle.id)).toMatchObject({ revision: 1, enabling: 1 })
  expect(await rowsOf(s, ran.id)).toMatchObject({ revision: 2 })
  expect(await s.runs(ran.id, 'activityRevision runAs')).toEqual([{ activityRevision: 3, runAs: 'admin' }])
})

const namesIn = async ({ app }, table) =>
  (await app.db.query(`select name from ${table} order by name`)).map(({ name }) => name)
const change = async (s, field, selection = '') => {
  const { result } = await s.gql(`mutation { result: ${field} { ${selection} userErrors { message } } }`)
  expect(result.userErrors).toEqual([])
  return result
}
const tokenNamed = async (s, name, more = '') =>
  (await change(s, `createToken(input: {name: "${name}" ${more}})`, 'token { id }')).token.id

it('removes revoked and expired tokens', async () => {
  const s = await startScheduler()
  await tokenNamed(s, 'live')
  await tokenNamed(s, 'expired', `expiresAt: "${iso(s.clock.now() + HOUR)}"`)
  const revoked = await tokenNamed(s, 'revoked')
  const kept = (await namesIn(s, 'token')).filter((name) => name !== 'revoked' && name !== 'expired')
  await change(s, `revokeToken(id: "${revoked}")`)

  await s.advance(2 * HOUR)
  expect(await namesIn(s, 'token')).toEqual(['expired', ...kept])
  await s.advance(DAY)
  expect(await namesIn(s, 'token')).toEqual(kept)
})

it('keeps the revoked token of PUNCTUAL_ADMIN_TOKEN, which a restart would otherwise bring back', async () => {
  const s = await startScheduler()
  await tokenNamed(s, 'successor')
  const [{ id }] = await s.app.db.query('select id from token where name = $1', [FROM_VARIABLE])
  await change(s, `revokeToken(id: "${id}")`)
  await s.advance(2 * DAY)
  await ensureAdmin(s.app, s.token)
  expect(await s.app.db.query('select id, revoked from token where name = $1', [FROM_VARIABLE])).toEqual([
    { id, revoked: true },
  ])
})

it('removes a deleted agent with its quotas, once its activities have gone', async () => {
  const s = await startScheduler({ settings: { keepRuns: 2 * DAY } })
  const ids = {}
  for (const name of ['bound', 'idle', 'live']) {
    ids[name] = (await change(s, `createAgent(name: "${name}")`, 'agent { id }')).agent.id
    await change(s, `setQuota(input: {agentId: "${ids[name]}", kind: ACTIVE, limit: 5})`)
  }
  const { id } = await s.create({ ...waiting, target: { notify: { title: 'Hi' } }, agentId: ids.bound })
  for (const name of ['bound', 'idle']) await change(s, `deleteAgent(id: "${ids[name]}")`)
  await s.advance(DAY)
  expect(await namesIn(s, 'agent')).toEqual(['bound', 'live'])
  expect(await s.activity(id, 'agent { name }')).toEqual({ agent: { name: 'bound' } })
  await s.advance(2 * DAY)
  expect(await namesIn(s, 'agent')).toEqual(['live'])
  const quotas = [{ subject: `agent:${ids.live}` }]
  expect([await s.app.db.query('select subject from quota'), [...s.app.configCache.quotas.values()]]).toMatchObject([
    quotas,
    quotas,
  ])
})

it("forgets a credit's key with the audit log, and keeps the credit", async () => {
  const s = await startScheduler({ settings: { keepAudit: 5 * DAY } })
  const credit = async () =>
    (await change(s, 'creditWallet(username: "admin", amount: 7, idempotencyKey: "a")', 'user { walletBalance }')).user
      .walletBalance
  await credit()
  await s.advance(4 * DAY)
  expect(await credit()).toBe(7)
  await s.advance(2 * DAY)
  expect(await credit()).toBe(14)
})

it.runIf(onPostgres)('fires while it waits to delete an old log', async () => {
  const s = await startScheduler()
  const { id } = await s.create({
    schedule: { onEvent: { source: 'none' } },
    target: call('ok'),
    overlapPolicy: 'ALLOW',
  })
  const runs = []
  for (let n = 0; n < 11; n++) runs.push(await s.runNow(id))
  await s.idle()
  await s.app.db.query("insert into run_log values ($1, 1, $2, '[]')", [runs[0].id, id])
  await s.app.db.transaction(async (tx) => {
    await tx.query('select from run_log where activity_id = $1 for update', [id])
    s.clock.advance(31 * DAY)
    const waiting =
      "select from pg_stat_activity where datname = current_database() and state = 'active' and query like 'delete from run_log%'"
    await expect.poll(() => s.app.db.query(waiting), { timeout: 30_000 }).toHaveLength(1)
    await s.runNow(id)
    await expect.poll(() => s.calls, { timeout: 30_000 }).toHaveLength(12)
  })
  await s.idle()
  expect(await s.app.db.query('select from run_log')).toEqual([])
})
