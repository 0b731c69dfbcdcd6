import { Webhook } from 'standardwebhooks'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { hashOf } from '../../src/access/token-secret.js'
import { MOST_CACHED } from '../../src/db/credential-cache.js'
import { Connection } from '../../src/db/driver/connection.js'
import { fireBatch } from '../../src/engine/firing/fire.js'
import { transact } from '../../src/engine/unit-of-work/transact.js'
import { startReceiver } from '../support/receiver.js'
import { brief, iso, onPostgres, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { AUDIENCE, ISSUER, JWT_SECRET, signWithSecret } from './identity-provider.js'
import { config, holderOf, NOOP } from './people.js'

const AT = START + 1000
const SOON = { timeout: 30_000 }
const ME = '{ me { user { groups } } }'
const settings = { jwtSecret: JWT_SECRET, jwtIssuer: ISSUER, jwtAudience: AUDIENCE }

async function start(options = {}) {
  const s = await startScheduler({ config, settings, ...options })
  const admin = holderOf(s)
  return { s, admin, another: () => startScheduler({ config, settings, database: s.database, clock: s.clock }) }
}

/** One of each thing that adds to the credentials and changes none. */
async function addCredentials(s) {
  const admin = holderOf(s)
  const newcomers = [
    await admin.newUser('newcomer', { groups: ['ops'] }),
    await admin.withToken({ username: 'mia' }),
    await admin.newAgent(),
    holderOf(s, await signWithSecret(s, { sub: 'first-timer', groups: ['ops'] })),
  ]
  await admin.must('creditWallet', { username: 'mia', amount: 5, idempotencyKey: 'gift' })
  for (const newcomer of newcomers) expect(await newcomer.signsIn()).toBe(true)
}

/** The statements that read users, agents or tokens while `work` runs. */
async function credentialReadsOf(work) {
  const send = vi.spyOn(Connection.prototype, 'send')
  await work()
  const texts = send.mock.calls.flatMap(([{ statements }]) => statements.map(({ text }) => text))
  send.mockRestore()
  return texts.filter((text) => /from ("(app_user|agent|token)"|(app_user|agent|token) t )/.test(text))
}

describe.runIf(onPostgres)('a firing that is prepared early', () => {
  async function prepared(input) {
    const { s, admin, another } = await start()
    const other = await another()
    await other.app.engine.stop(0)
    await admin.must('saveProjectNode', { input: { path: '/projects/ops', groups: ['ops'] } })
    const mia = await admin.newUser('mia', { groups: ['ops'] })
    await admin.newUser('root', { role: 'ADMIN' })
    const id = await admin.create({ schedule: { runAt: iso(AT) }, ...input })
    const presign = vi.spyOn(s.app.engine, 'presign')
    const committed = transact(s.app, { commitAt: AT }, (uow) => fireBatch(uow, { by: AT, limit: 1, except: [] }))
    await expect.poll(() => presign.mock.settledResults, SOON).toMatchObject([{ type: 'fulfilled' }])
    const fire = async () => {
      s.clock.advance(1000)
      const wasKept = await committed.then(() => true).catch(() => false)
      await s.idle()
      return { wasKept, runs: brief(await s.runs(id)) }
    }
    return { s, other, mia, fire }
  }

  it.each(['this', 'another'])('is kept when %s server adds credentials, or revokes a token', async (where) => {
    const { s, other, mia, fire } = await prepared({ runAs: 'mia', nodePath: '/projects/ops' })
    const server = where === 'this' ? s : other
    await addCredentials(server)
    await holderOf(server).must('revokeToken', { id: mia.tokenId })
    expect(await fire()).toEqual({ wasKept: true, runs: ['SUCCEEDED'] })
  })

  it.each([
    ['disables its user', { username: 'mia', disabled: true }],
    ['takes its user out of the group', { username: 'mia', groups: [] }],
    ['demotes its user', { username: 'root', role: 'MEMBER' }],
  ])('is decided again when another server %s', async (_, input) => {
    const { other, fire } = await prepared({ runAs: input.username, nodePath: '/projects/ops' })
    await holderOf(other).must('saveUser', { input })
    expect(await fire()).toEqual({ wasKept: false, runs: ['REJECTED/FORBIDDEN'] })
  })

  it('is signed with the secret that another server has just given its user', async () => {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    const { other, fire } = await prepared({ target: { outbound: { url: receiver.url } } })
    const { secret } = await holderOf(other).must('rotateWebhookSecret', {})
    expect(await fire()).toEqual({ wasKept: false, runs: ['SUCCEEDED'] })
    const [{ headers, body }] = receiver.requests
    expect(headers['webhook-signature']).toContain(new Webhook(secret).sign(headers['webhook-id'], new Date(AT), body))
  })
})

describe('a socket', () => {
  it('is not signed in again when credentials are added', async () => {
    const { s, admin } = await start()
    const socket = s.connect((await admin.newUser('mia')).token)
    await socket.request(ME)
    const { credentialCache, configCache } = s.app
    const changed = vi.fn()
    for (const cache of [credentialCache, configCache]) cache.on('changed', changed)
    await addCredentials(s)
    await s.idle()
    expect(changed).not.toHaveBeenCalled()
    expect(await credentialReadsOf(() => socket.request(ME))).toEqual([])
  })

  it.runIf(onPostgres)('follows what another server does to its user and its token', async () => {
    const { s, admin, another } = await start()
    const elsewhere = holderOf(await another())
    const [mia, kim] = [await admin.newUser('mia'), await admin.newUser('kim')]
    const agent = await mia.newAgent()
    const tokens = [mia.token, kim.token, agent.token, await signWithSecret(s, { sub: 'sam' })]
    const sockets = tokens.map((token) => s.connect(token))
    await Promise.all(sockets.map((socket) => socket.request(ME)))

    await elsewhere.must('saveUser', { input: { username: 'mia', groups: ['ops'] } })
    await expect.poll(async () => (await sockets[0].request(ME)).data.me.user.groups, SOON).toEqual(['ops'])
    await elsewhere.must('revokeToken', { id: mia.tokenId })
    await elsewhere.must('deleteAgent', { id: agent.id })
    for (const username of ['kim', 'jwt:sam']) await elsewhere.must('saveUser', { input: { username, disabled: true } })
    for (const [index, { closed }] of sockets.entries()) {
      expect(await closed).toEqual({ code: 4403, reason: 'UNAUTHENTICATED' })
      expect(await holderOf(s, tokens[index]).signsIn()).toBe(false)
    }
  })
})

it('reads no credentials to sign in, create and fire for those that are cached', async () => {
  const { s, admin } = await start()
  const mia = await admin.newUser('mia')
  const callers = [admin, mia, await mia.newAgent(), holderOf(s, await signWithSecret(s, { sub: 'sam' }))]
  const use = async () => {
    for (const caller of callers) await caller.create({ schedule: { runAt: iso(s.clock.now() + 1000) }, target: NOOP })
    await s.advance(1000)
  }
  expect(await credentialReadsOf(use)).not.toEqual([])
  expect(await credentialReadsOf(use)).toEqual([])
  expect(brief(await s.runs())).toEqual(Array(8).fill('SUCCEEDED'))
})

it('notifies a member that has just been added to a group', async () => {
  const { s, admin } = await start()
  const id = await admin.create({ notify: [{ on: ['SUCCEEDED'], groups: ["o'p?s"] }], overlapPolicy: 'ALLOW' })
  await s.runNow(id)
  await s.idle()
  const mia = await admin.newUser('mia', { groups: ["o'p?s"] })
  await s.runNow(id)
  await s.idle()
  expect(await s.notifications(mia.token)).toHaveLength(1)
})

describe('the bound', () => {
  const COUNT = MOST_CACHED.rows + 100

  it('holds for users and tokens, and those that were dropped still sign in and sign requests', async () => {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    const { s, admin } = await start()
    const { db, credentialCache } = s.app
    const { me } = await admin.gql('{ me { webhookSecret } }')
    const id = await admin.create({ schedule: { runAt: iso(AT) }, target: { outbound: { url: receiver.url } } })
    const rows = await db.query(
      `with users as (
         insert into app_user (username, role, groups, disabled, webhook_secret)
         select 'u' || n, 'MEMBER', '[]', false, '' from generate_series(1, $1::int) n returning username
       ) insert into token (id, hash, username, public, read_only, revoked)
       select gen_random_uuid(), case username when 'u1' then $2 else username end, username, false, false, false
       from users returning id, username`,
      [COUNT, hashOf('first')],
    )
    expect(await holderOf(s, 'first').signsIn()).toBe(true)
    expect(credentialCache.users.size).toBe(2)

    await credentialCache.users.load(
      db,
      rows.map(({ username }) => username),
    )
    await credentialCache.tokens.load(
      db,
      rows.map(({ id }) => id),
    )
    expect([credentialCache.users.size, credentialCache.tokens.size]).toEqual([MOST_CACHED.rows, MOST_CACHED.rows])
    expect(credentialCache.users.cached('u1')).toBeUndefined()
    expect(await holderOf(s, 'first').signsIn()).toBe(true)

    // Dropped between the firing and its attempt.
    const { attempt } = s.app.executor
    vi.spyOn(s.app.executor, 'attempt').mockImplementation((...args) => {
      credentialCache.users.clear()
      attempt(...args)
    })
    await s.advance(1000)
    expect(brief(await s.runs(id))).toEqual(['SUCCEEDED'])
    const [{ headers, body }] = receiver.requests
    expect(headers['webhook-signature']).toBe(
      new Webhook(me.webhookSecret).sign(headers['webhook-id'], new Date(AT), body),
    )
  })

  it('holds in bytes for users with many groups', async () => {
    const { db, credentialCache } = (await start()).s.app
    const groups = JSON.stringify(Array(100).fill('g'.repeat(200)))
    const rows = await db.query(
      `insert into app_user (username, role, groups, disabled, webhook_secret)
       select 'u' || n, 'MEMBER', $1, false, '' from generate_series(1, 1000) n returning username`,
      [groups],
    )
    expect(
      (
        await credentialCache.users.load(
          db,
          rows.map(({ username }) => username),
        )
      ).size,
    ).toBe(1000)
    expect(credentialCache.users.size).toBeLessThan(MOST_CACHED.bytes / 20_000)
  })
})
