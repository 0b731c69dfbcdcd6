import { expect, it, onTestFinished } from 'vitest'
import { administer, postgresUrl } from '../support/database.js'
import { startTestServer } from '../support/server.js'
import { create, cursorNow } from './operations.js'

const ACTIVITIES = 'subscription ($after: String) { activityEvents(after: $after) { activity { key } } }'

it.runIf(postgresUrl)('says so while the database is away, and recovers with its subscribers', async () => {
  const server = await startTestServer({ realClock: true })
  onTestFinished(server.close)
  const name = new URL(server.database.url!).pathname.slice(1)
  const statusOf = async (path: string) => (await fetch(server.url + path)).status
  const after = await cursorNow(server)
  await create(server, { key: 'before' })
  const live = await server.subscribe(ACTIVITIES)

  await administer(postgresUrl!, `alter database ${name} allow_connections false`)
  await administer(
    postgresUrl!,
    `select pg_terminate_backend(pid, 5000) from pg_stat_activity where datname = '${name}'`,
  )
  expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503])
  await expect(server.gql('{ runs { totalCount } }')).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' })
  await expect(create(server)).rejects.toMatchObject({ code: 'DATABASE_UNAVAILABLE' })
  const metrics = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } })
  expect(await metrics.text()).toContain('punctual_database_up 0')
  const replay = await server.subscribe(ACTIVITIES, { after })

  await administer(postgresUrl!, `alter database ${name} allow_connections true`)
  await expect.poll(() => statusOf('/readyz'), { timeout: 30_000 }).toBe(200)
  await create(server, { key: 'after' })
  expect(await live.take()).toEqual([{ activity: { key: 'after' } }])
  expect(await replay.take(2)).toEqual([{ activity: { key: 'before' } }, { activity: { key: 'after' } }])
})
