import pg from 'pg'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { MEMBER, seed } from '../../bench/seed.mjs'
import { COUNTED_RUNS } from '../../src/services/runs/statistics.js'
import { postgresUrl } from '../support/database.js'
import { START, startTestServer } from '../support/server.js'
import { idsOf, PAGE, readAll, tokenFor } from './scenery.js'

const DAY = 86_400_000
const iso = (at) => new Date(at).toISOString()
const RUNS_A_DAY = 7500

// The loader takes a pg client, which the embedded database has no socket for.
describe.skipIf(!postgresUrl)('a large history', () => {
  let server, client
  beforeAll(async () => {
    const first = await startTestServer()
    await first.stop()
    client = new pg.Client(first.database.url)
    await client.connect()
    await seed(client, { activities: 12_000, runs: 28 * RUNS_A_DAY, now: START })
    server = await startTestServer({ database: first.database })
  }, 180_000)
  afterAll(async () => {
    await client.end()
    await server.close()
    await server.database.drop()
  })

  it('is loaded in a form that the API reads', async () => {
    const { scheduledActivities } = await server.gql(
      '{ scheduledActivities(first: 300, orderBy: NEXT_RUN) { nodes { definition nextRunAt upcoming(count: 1) { at } lastRun { runAs } } } }',
    )
    expect(scheduledActivities.nodes).toHaveLength(300)
    for (const { definition, nextRunAt, upcoming, lastRun } of scheduledActivities.nodes) {
      expect([definition.enabled, upcoming, lastRun]).toEqual([
        true,
        [{ at: nextRunAt }],
        { runAs: expect.any(String) },
      ])
    }
  })

  it.each([
    ['few activities', MEMBER.username, `a.created_by = 'member' or a.owned_by = 'team'`],
    ['many activities', 'user5', `a.created_by = 'user5' or a.owned_by = 'ops'`],
  ])('pages the runs of a member with %s', async (_, username, condition) => {
    const token = await tokenFor(server, { username })
    const query = `query ($after: String) { runs(first: 1000, after: $after) { ${PAGE} } }`
    const { rows } = await client.query(
      `select r.id from run r join activity a on a.id = r.activity_id where ${condition} order by r.id desc`,
    )
    expect(rows.length).toBeGreaterThan(5000)
    expect(await readAll(async (after) => (await server.gql(query, { after }, token)).runs)).toEqual(
      idsOf({ nodes: rows }),
    )
  })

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
