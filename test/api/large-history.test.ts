import fc from 'fast-check'
import pg from 'pg'
import { pino } from 'pino'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { MEMBER, seed } from '../../bench/seed.mjs'
import { openDatabase } from '../../src/db/database.js'
import { COUNTED_RUNS } from '../../src/services/runs/statistics.js'
import { freshDatabase, postgresUrl } from '../support/database.js'
import { START, startTestServer } from '../support/server.js'
import { idsOf, member, PAGE, readAll, tokenFor } from './scenery.js'

const DAY = 86_400_000
const iso = (at) => new Date(at).toISOString()
const RUNS_A_DAY = 7500
const ORDERS = [
  ['NEWEST', 'a.id desc'],
  ['NAME', 'lower(a.name) collate "C", a.id'],
  ['NEXT_RUN', 's.next_run_at, a.id'],
]

// The loader takes a pg client, which the embedded database has no socket for.
describe.skipIf(!postgresUrl)('a large history', () => {
  let server, client
  beforeAll(async () => {
    // Loaded before any server has started, which on Citus then distributes it.
    const database = await freshDatabase()
    await (await openDatabase({ ...database, serverId: 'loader', log: pino({ enabled: false }) })).close()
    client = new pg.Client(database.url)
    await client.connect()
    await seed(client, { activities: 12_000, runs: 28 * RUNS_A_DAY, now: START })
    // Some were fired a little or long after their time, as after an outage or by a backfill.
    await client.query(`update run_history run set cause = 'BACKFILL', scheduled_at = scheduled_at - n % 4 * n % 97 * interval '2 hours' - interval '9 seconds'
      from (select id, row_number() over (order by id) as n from run_history) numbered where run.id = numbered.id and n % 397 = 0`)
    server = await startTestServer({ database })
  }, 180_000)
  afterAll(async () => {
    await client.end()
    await server.close()
    await server.database.drop()
  })

  it('is loaded in a form that the API reads', async () => {
    const { scheduledActivities } = await server.gql(
      '{ scheduledActivities(first: 300, orderBy: NEXT_RUN) { nodes { enabled definition nextRunAt upcoming(count: 1) { at } lastRun { runAs } } } }',
    )
    expect(scheduledActivities.nodes).toHaveLength(300)
    for (const { enabled, nextRunAt, upcoming, lastRun } of scheduledActivities.nodes) {
      expect([enabled, upcoming, lastRun]).toEqual([true, [{ at: nextRunAt }], { runAs: expect.any(String) }])
    }
  })

  it.each([
    ['few activities', MEMBER.username, `a.created_by = 'member' or a.owned_by = 'team'`],
    ['many activities', 'user5', `a.created_by = 'user5' or a.owned_by = 'ops'`],
  ])('pages the runs of a member with %s', async (_, username, condition) => {
    const token = await tokenFor(server, { username })
    const query = `query ($after: String) { runs(first: 1000, after: $after) { ${PAGE} } }`
    const { rows } = await client.query(
      `select r.id from run_history r join activity a on a.id = r.activity_id where ${condition} order by r.id desc`,
    )
    expect(rows.length).toBeGreaterThan(5000)
    expect(await readAll(async (after) => (await server.gql(query, { after }, token)).runs)).toEqual(
      idsOf({ nodes: rows }),
    )
  })

  const SEES = {
    admin: 'true',
    member: `(a.created_by = 'member' or a.owned_by = 'team')`,
    user5: `(a.created_by = 'user5' or a.owned_by = 'ops')`,
  }
  const idsWhere = async (text) => idsOf({ nodes: (await client.query(text)).rows })

  it('gives the runs that a plain scan gives, under any filter', async () => {
    const tokens = {}
    for (const username in SEES) tokens[username] = await tokenFor(server, { username })
    const time = fc.integer({ min: START - 29 * DAY, max: START })
    const filters = fc.record(
      {
        underNodePath: fc.constantFrom('/projects/p6', '/projects/p60/environments/e0', '/projects/none'),
        statuses: fc.subarray(['FAILED', 'SKIPPED', 'SUCCEEDED', 'RUNNING'], { minLength: 1 }),
        cause: fc.constantFrom('SCHEDULE', 'BACKFILL', 'MANUAL'),
        scheduledTo: time.map(iso),
        scheduledFrom: fc.constant(iso(START - 29 * DAY)),
      },
      { requiredKeys: [] },
    )
    const query = `query ($filter: RunFilter, $after: String) { runs(first: 40, filter: $filter, after: $after) { ${PAGE} } }`
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...Object.keys(SEES)), filters, async (username, filter) => {
        const { underNodePath = '', statuses, cause, scheduledTo = 'infinity', scheduledFrom = '-infinity' } = filter
        const from = `from run_history r join activity a on a.id = r.activity_id where ${SEES[username]}
          and starts_with(a.node_path || '/', '${underNodePath}/') and r.scheduled_at between '${scheduledFrom}' and '${scheduledTo}'
          ${statuses ? `and status = any('{${statuses}}')` : ''} ${cause ? `and cause = '${cause}'` : ''}`
        const read = async (after?) => (await server.gql(query, { filter, after }, tokens[username])).runs
        const first = await read()
        const second = first.pageInfo.hasNextPage ? idsOf(await read(first.pageInfo.endCursor)) : []
        expect([...idsOf(first), ...second]).toEqual(await idsWhere(`select r.id ${from} order by r.id desc limit 80`))
        expect(first.totalCount).toBe((await client.query(`select count(*)::int ${from}`)).rows[0].count)
      }),
      { seed: 1, numRuns: 60 },
    )
  }, 120_000)

  it.each(ORDERS)('pages by %s through a filter with many matches, and one with few', async (orderBy, order) => {
    const query = `query ($filter: ScheduledActivityFilter, $after: String) {
      scheduledActivities(first: 1000, orderBy: ${orderBy}, filter: $filter, after: $after) { ${PAGE} }
    }`
    for (const [filter, condition] of [
      [{ search: 'LY' }, "a.name like '%ly%'"],
      [{ scheduleKind: 'CRON', enabled: true }, "a.schedule_kind = 'CRON' and s.disabled_reason is null"],
      [{ activityType: 'NOTIFY', enabled: false }, "a.activity_type = 'NOTIFY' and s.disabled_reason is not null"],
    ]) {
      expect(await readAll(async (after) => (await server.gql(query, { filter, after })).scheduledActivities)).toEqual(
        await idsWhere(
          `select id from activity a join activity_state s using (id) where a.deleted_at is null and ${condition} order by ${order}`,
        ),
      )
    }
  })

  it.each(ORDERS)(
    'pages by %s through the activities of a member with few, with many, and in no group',
    async (orderBy, order) => {
      const query = `query ($after: String) { scheduledActivities(first: 250, orderBy: ${orderBy}, after: $after) { ${PAGE} } }`
      await client.query("update activity set owned_by = 'crowd' where owned_by is null and key ~ '[123]$'")
      await client.query("update activity set created_by = 'loner' where created_by <> 'member' and key ~ '[456]$'")
      for (const [username, groups, atLeast] of [
        ['few', [MEMBER.group], 50],
        ['many', ['crowd'], 2001],
        ['loner', [], 2001],
      ]) {
        const token = await member(server, username, groups)
        const expected = await idsWhere(
          `select id from activity a join activity_state s using (id)
         where a.deleted_at is null and (a.created_by = '${username}' or a.owned_by = any('{${groups}}')) order by ${order}`,
        )
        expect(expected.length).toBeGreaterThanOrEqual(atLeast)
        expect(await readAll(async (after) => (await server.gql(query, { after }, token)).scheduledActivities)).toEqual(
          expected,
        )
      }
    },
  )

  it('marks the buckets of statistics that it could not count whole', async () => {
    const { runStatistics } = await server.gql(
      `{ runStatistics(from: "${iso(START - 28 * DAY)}", to: "${iso(START)}", bucket: "1d") { total complete } }`,
    )
    expect(runStatistics).toEqual([
      { total: 0, complete: false },
      { total: COUNTED_RUNS - 26 * RUNS_A_DAY, complete: false },
      ...Array(26).fill({ total: RUNS_A_DAY, complete: true }),
    ])
  })
})
