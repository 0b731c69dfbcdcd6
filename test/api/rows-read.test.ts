// How much of a large table an answer reads. Unlike a time, that is the same on a busy machine.
import pg from 'pg'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { seedEmbedded } from '../../bench/harness/embedded.mjs'
import { MEMBER, seed } from '../../bench/seed.mjs'
import { OpenTransaction } from '../../src/db/driver/transaction.js'
import { changedActivities } from '../../src/engine/retention/remove-superseded.js'
import { onCitus } from '../support/citus.js'
import { migratedDatabase } from '../support/database.js'
import { START, startTestServer } from '../support/server.js'
import { create, member, runNow, save, saveNode, tokenFor } from './scenery.js'

const ACTIVITIES = 60_000

let server, database
beforeAll(async () => {
  database = await migratedDatabase()
  await (await startTestServer({ database })).stop()
  const sizes = { activities: ACTIVITIES, now: START }
  if (database.url) {
    const client = new pg.Client(database.url)
    await client.connect()
    await seed(client, sizes).finally(() => client.end())
  } else await seedEmbedded(database.dataDir, sizes)
  server = await startTestServer({ database, config: { actions: { chatty: () => {} } } })
  await server.idle()
}, 180_000)
afterAll(async () => {
  await server.close()
  await database.drop()
})

const stepsOf = (plan) => [plan, ...(plan.Plans ?? []).flatMap(stepsOf)]

/** Asks, and runs each statement that names `table` again. Gives the rows that were read, by index or else by table. */
async function rowsRead(table, query, token?) {
  const spy = vi.spyOn(server.app.db, 'query')
  const answer = await server.gql(query, {}, token)
  const statements = spy.mock.calls.filter(([text]) => typeof text === 'string' && text.includes(`${table} `))
  spy.mockRestore()
  return { answer, read: await readBy(statements) }
}

async function readBy(statements) {
  expect(statements).not.toEqual([])
  const read = {}
  for (const [text, values] of statements) {
    const [explained] = await server.app.db.query(`explain (analyze, format json) ${text}`, values)
    for (const step of stepsOf(explained['QUERY PLAN'][0].Plan)) {
      const name = step['Index Name'] ?? step['Relation Name']
      const rows = (step['Actual Rows'] + (step['Rows Removed by Filter'] ?? 0)) * step['Actual Loops']
      if (name) read[name] = (read[name] ?? 0) + rows
    }
  }
  return read
}

it('gives up walking the order of names to matches that sort last', async () => {
  const { answer, read } = await rowsRead(
    'activity',
    '{ scheduledActivities(filter: {search: "weekly"}, orderBy: NAME) { nodes { name } } }',
  )
  expect(answer.scheduledActivities.nodes).toEqual(Array(50).fill({ name: expect.stringMatching(/^Weekly 0/) }))
  expect(read.activity_name).toBeLessThan(ACTIVITIES / 2)
})

it("searches a member's few activities without looking the word up among everybody's", async () => {
  const { answer, read } = await rowsRead(
    'activity',
    '{ scheduledActivities(filter: {search: "nightly"}) { nodes { name } } }',
    await tokenFor(server, { username: MEMBER.username }),
  )
  expect(answer.scheduledActivities.nodes).toEqual(Array(43).fill({ name: expect.stringMatching(/^Nightly/) }))
  expect(Math.max(...Object.values(read))).toBeLessThan(1000)
})

it.each(['NEWEST', 'NAME'])("reads only a member's own for a page by %s, wherever they lie", async (order) => {
  await server.app.db.query(
    "update activity set owned_by = 'founders' where id in (select id from activity where name like 'Weekly%' order by id limit 1500)",
  )
  await server.app.db.query('analyze activity')
  const { answer, read } = await rowsRead(
    'activity',
    `{ scheduledActivities(orderBy: ${order}) { nodes { ownedBy } } }`,
    await member(server, 'founder', ['founders']),
  )
  expect(answer.scheduledActivities.nodes).toEqual(Array(50).fill({ ownedBy: 'founders' }))
  expect(Math.max(...Object.values(read))).toBeLessThan(5000)
})

it("gives up walking everybody's activities to a member's many old ones", async () => {
  await server.app.db.query(
    "update activity set created_by = 'veteran' where id in (select id from activity where created_by <> $1 order by id limit 6000)",
    [MEMBER.username],
  )
  await server.app.db.query('analyze activity')
  const { answer, read } = await rowsRead(
    'activity',
    '{ scheduledActivities { nodes { createdBy } } }',
    await member(server, 'veteran'),
  )
  expect(answer.scheduledActivities.nodes).toEqual(Array(50).fill({ createdBy: 'veteran' }))
  expect(Math.max(...Object.values(read))).toBeLessThan(ACTIVITIES / 2)
})

it("counts an admin's quota use from the states that hold no place", async () => {
  const { answer, read } = await rowsRead('activity_state', '{ me { user { quotas { used } } } }')
  const [{ count }] = await server.app.db.query(
    "select count(*) from activity join activity_state using (id) where owner = 'admin' and disabled_reason is null",
  )
  expect(answer.me.user.quotas[0].used).toBe(count)
  expect((read.activity_state ?? 0) + (read.activity_state_pkey ?? 0)).toBe(0)
})

// Citus's plans do not tell what its workers read.
it.skipIf(onCitus)('reads only the part of a log that is asked for', async () => {
  const id = await runNow(server, await create(server, { target: { actionCall: { action: 'chatty' } } }))
  await server.idle()
  await server.app.db.query(
    `with logged as (update run_history set log_bytes = 25000 where id = $1 returning activity_id)
     insert into run_log select $1, 5 * n, (select * from logged), json_build_array(json_build_object('at', 0, 'text', lpad(n::text, 4)))
     from generate_series(1, 5000) n`,
    [id],
  )
  await server.app.db.query('analyze run_log')
  const { answer, read } = await rowsRead(
    'run_log',
    `{ run(id: "${id}") { after: log(after: 24985.5) { text } last: log(last: 2) { text } none: log(after: 1e300) { text } } }`,
  )
  const lines = (...numbers) => numbers.map((number) => ({ text: `${number}` }))
  expect(answer.run).toEqual({ after: lines(4998, 4999, 5000), last: lines(4999, 5000), none: [] })
  expect(read.run_log_pkey).toBeLessThan(10)
  expect(read.run_log).toBeUndefined()
})

it("holds a firing to its node's maxQueued without reading the runs that wait at other nodes", async () => {
  await save(server, 'registerAction', 'RegisterActionInput', { code: 'remote' })
  const target = { actionCall: { action: 'remote' } }
  await saveNode(server, '/projects/shop', { maxRunning: 2 })
  await saveNode(server, '/projects/shop/assets/till', { maxQueued: 10 })
  await saveNode(server, '/projects/shop/assets/till-roll')
  const crowd = {
    nodePath: '/projects/shop/assets/till-roll',
    schedule: { runAt: new Date(START).toISOString() },
    target,
  }
  const activities = Array.from({ length: 1000 }, (_, n) => ({ ...crowd, key: `roll-${n}` }))
  await save(server, 'applyScheduledActivities', 'ApplyScheduledActivitiesInput', { activities })
  const capped = await create(server, { nodePath: '/projects/shop/assets/till', overlapPolicy: 'ALLOW', target })
  for (let count = 0; count < 4; count++) await runNow(server, capped)
  await server.idle()

  expect((await server.gql('{ runs(filter: {statuses: [QUEUED]}) { totalCount } }')).runs.totalCount).toBeGreaterThan(
    1000,
  )
  const spy = vi.spyOn(OpenTransaction.prototype, 'query')
  await runNow(server, capped)
  const counts = spy.mock.calls.filter(([text]) => typeof text === 'string' && text.includes('as queued'))
  spy.mockRestore()
  expect(Math.max(...Object.values(await readBy(counts)))).toBeLessThan(20)
})

it('recovers runs and answers /metrics without reading the runs that sleep, or every activity', async () => {
  const steps = [{ id: 'nap', target: { sleep: '1d' } }]
  await save(server, 'publishWorkflow', 'PublishWorkflowInput', { code: 'nap', steps })
  const napping = { schedule: { runAt: new Date(START).toISOString() }, target: { workflow: { code: 'nap' } } }
  for (let part = 0; part < 4; part++) {
    const activities = Array.from({ length: 1000 }, (_, n) => ({ ...napping, key: `nap-${part}-${n}` }))
    await save(server, 'applyScheduledActivities', 'ApplyScheduledActivitiesInput', { activities })
  }
  await server.idle()
  await server.app.db.query('analyze active_run')
  const [{ sleeping, others }] = await server.app.db.query(
    "select count(*) filter (where status = 'RUNNING') as sleeping, count(*) filter (where status <> 'RUNNING') as others from active_run",
  )
  expect(sleeping).toBe(8000)

  const spy = vi.spyOn(server.app.db['pool'], 'send')
  await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } })
  server.app.engine.wake('rescue')
  await server.app.engine.quiet()
  const sent = spy.mock.calls.map(([{ text, values }]) => [text, values])
  spy.mockRestore()
  for (const pattern of [/as depth/, /from server\)/, /succeeded_at/]) {
    const read = await readBy(sent.filter(([text]) => pattern.test(text)))
    expect(Math.max(...Object.values(read))).toBeLessThan(others + 10)
  }
})

it('finds the edited and the disabled activities for retention, in a few statements', async () => {
  const { db } = server.app
  const idsOf = (rows) => rows.map(({ id }) => id)
  const edited = await db.query(
    "update activity_state set revision = 2 where id in (select id from activity where key ~ '^key-(\\d*00|4\\d{3})$') returning id",
  )
  const disabled = await db.query(
    "insert into enabling (activity_id, id, at) select id, id, now() from activity where key ~ '^key-\\d*0[01]$' returning id",
  )
  const pages = []
  for (let after = '00000000-0000-0000-0000-000000000000'; after;) {
    const { ids, next } = await changedActivities(db, after, 'ffffffff-ffff-ffff-ffff-ffffffffffff')
    pages.push(ids)
    after = next
  }
  expect(pages.flat()).toEqual([...new Set(idsOf([...edited, ...disabled]))].sort())
  expect(pages.length).toBeLessThan(6)
})
