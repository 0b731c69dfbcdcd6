import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { freshEmbedded, migratedDatabase } from '../support/database.js'
import { operationsOf } from '../support/scheduler.js'
import { START, startTestServer } from '../support/server.js'
import { note, terminal } from './punctual.js'

async function kept(fresh) {
  const database = await fresh
  onTestFinished(() => database.drop())
  return { database, env: { DATABASE_URL: database.url, PUNCTUAL_DATA_DIR: database.dataDir } }
}

async function serve(options) {
  const server = await startTestServer(options)
  onTestFinished(() => server.close())
  return server
}

// With TEST_DATABASE_URL, it is restored into PostgreSQL.
it('restores all that a backup of the embedded database held', async () => {
  const [from, into] = [await kept(freshEmbedded()), await kept(migratedDatabase())]
  const { folder, withEnv } = await terminal()
  const config = { actions: { say: (_, ctx) => (ctx.log('said'), { ok: true }) } }
  const EVERYTHING = `{ scheduledActivities { nodes { id definition nextRunAt runCount } }
    runs { nodes { id status output log { text } } } me { webhookSecret } auditLog { nodes { id operation } } }`

  const first = await serve({ database: from.database, config })
  const { eventCursor } = await first.gql('{ eventCursor }')
  const { secret } = await operationsOf(first).must('createToken', { input: { name: 'kept' } })
  await operationsOf(first).create(note('a', { schedule: { every: '1m' }, target: { actionCall: { action: 'say' } } }))
  await first.advance(60_000)
  const before = await first.gql(EVERYTHING)
  expect(await withEnv(from.env)('backup', 'copy')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('stop that server first'),
  })
  await first.stop()

  expect((await withEnv(from.env)('backup', 'copy')).exitCode).toBe(0)
  expect((await withEnv(into.env)('restore', join(folder, 'copy'))).exitCode).toBe(0)
  expect((await withEnv(from.env)('restore', 'copy')).stderr).toContain('not empty')

  const second = await serve({ database: into.database, config, now: START + 60_000 })
  expect(await second.gql(EVERYTHING, {}, secret)).toEqual(before)
  const replay = await second
    .connect()
    .request('subscription ($after: String) { runEvents(after: $after) { runId } }', { after: eventCursor })
  expect(replay.data.runEvents.runId).toBe(before.runs.nodes[0].id)
  await second.advance(60_000)
  expect(await operationsOf(second).runs()).toHaveLength(2)
}, 120_000)

it('gives a new admin token with the server stopped, and revokes the first only when asked', async () => {
  const { database, env } = await kept(migratedDatabase())
  const { json } = await terminal(undefined, env)
  const options = { database, settings: { adminToken: undefined } }
  const statusesOf = async (...tokens) => {
    const server = await serve(options)
    const answers = await Promise.all(tokens.map((token) => server.raw('{ users { nodes { username } } }', {}, token)))
    await server.stop()
    return answers.map(({ errors }) => errors?.[0].extensions.code ?? 'admin')
  }
  const first = await serve(options)
  await first.stop()
  const added = await json('token', 'create')
  expect(await statusesOf(first.token, added.secret)).toEqual(['admin', 'admin'])
  const replaced = await json('token', 'create', '--replace-admin')
  expect(await statusesOf(first.token, added.secret, replaced.secret)).toEqual(['UNAUTHENTICATED', 'admin', 'admin'])
}, 120_000)
