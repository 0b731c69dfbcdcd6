import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { freePort } from '../../bench/harness/free-port.mjs'
import { onCitus } from '../support/citus.js'
import { clientOf } from '../support/client.js'
import { migratedDatabase, postgresUrl } from '../support/database.js'
import { spawnServe, startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { create, mutate } from './operations.js'

const ME = '{ me { user { username } } }'
const ADMIN = { me: { user: { username: 'admin' } } }

async function newDatabase() {
  const database = await migratedDatabase()
  onTestFinished(database.drop)
  return database
}

/** There, a first start logs that it distributes the history. */
const QUIET = onCitus ? { PUNCTUAL_LOG_LEVEL: 'warn' } : {}

async function expectNoStart(database, env: object, message: RegExp) {
  const { exited, output, child } = spawnServe(
    { PORT: '0', DATABASE_URL: database.url, PUNCTUAL_DATA_DIR: database.dataDir, ...QUIET, ...env },
    database.dataDir,
  )
  onTestFinished(() => void child.kill('SIGKILL'))
  expect(await exited).toBe(1)
  expect(output.stdout).toBe('')
  expect(output.stderr).toMatch(/^punctual: .*\n$/)
  expect(output.stderr).toMatch(message)
  expect(output.stderr).not.toContain('hunter2')
}

describe('punctual serve', () => {
  it('shows a sign-in link once, which a failed start before it has not used up', async () => {
    const database = await newDatabase()
    const squatter = await startReceiver()
    onTestFinished(squatter.close)
    await expectNoStart(database, { PORT: new URL(squatter.url).port }, /another program is using that port.*set PORT/)

    const server = await startServerProcess({ database, env: { PUNCTUAL_ADMIN_TOKEN: undefined } })
    onTestFinished(server.close)
    expect(server.output().stdout).toContain(`${server.url}/#token=${server.token}`)
    expect(server.output().stderr).not.toContain(server.token)
    await server.restart()
    expect(server.output().stdout).not.toContain('#token')
    expect(await server.gql(ME)).toEqual(ADMIN)
  })

  it('leaves its URL and a token for its owner alone, while it runs', async () => {
    const server = await startServerProcess()
    onTestFinished(server.close)
    const path = join(server.database.dataDir, 'server.json')
    const { url, token } = JSON.parse(readFileSync(path, 'utf8'))
    expect(statSync(path).mode & 0o777).toBe(0o600)
    expect(await clientOf(url, token).gql(ME)).toEqual(ADMIN)
    if (!postgresUrl) await expectNoStart(server.database, { PORT: new URL(url).port }, /another .*server/i)
    expect(await server.stop()).toBe(0)
    expect(existsSync(path)).toBe(false)
  })

  it('on SIGTERM is unready, answers long polls, lets an attempt finish for its subscriber, and exits 0', async () => {
    let release
    const receiver = await startReceiver(() => new Promise((resolve) => (release = resolve)))
    const server = await startServerProcess()
    onTestFinished(async () => void (await Promise.all([server.close(), receiver.close()])))
    await mutate(server, 'registerAction(input: { code: "remote.work" })')
    const poll = mutate(server, 'claimRuns(actions: ["remote.work"], wait: "30s")', 'claimed { lease }')
    const ends = await server.subscribe('subscription { runEvents(filter: { types: [SUCCEEDED, FAILED] }) { type } }')
    await create(server, { schedule: { runAt: '2020-01-01T00:00:00Z' }, target: { outbound: { url: receiver.url } } })
    await receiver.received()

    const exited = server.stop()
    expect((await poll).claimed).toEqual([])
    await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status).toBe(503)
    release(200)
    expect(await ends.take()).toEqual([{ type: 'SUCCEEDED' }])
    expect(await exited).toBe(0)
    for (const line of server.output().stderr.trim().split('\n')) expect(JSON.parse(line).level).toBeLessThan(40)
  })

  it('stops with one line on a wrong setting, folder, config module or database', async () => {
    const database = await newDatabase()
    const file = join(database.dataDir, 'broken.mjs')
    writeFileSync(file, 'export default {')
    const unreachable = `postgres://me:hunter2@127.0.0.1:${await freePort()}/app`
    await expectNoStart(database, { PUNCTUAL_LEASE: 'soon' }, /PUNCTUAL_LEASE is wrong/)
    await expectNoStart(database, { PUNCTUAL_DATA_DIR: join(file, 'below') }, /PUNCTUAL_DATA_DIR is wrong/)
    await expectNoStart(database, { PUNCTUAL_CONFIG: file }, /broken.mjs.*does not load/)
    await expectNoStart(database, { DATABASE_URL: unreachable }, /DATABASE_URL/)
  })
})
