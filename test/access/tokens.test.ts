import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { ensureAdmin, issueLocalToken, replaceAdminToken } from '../../src/services/tokens/first-admin.js'
import { ADMIN_TOKEN, startTestServer } from '../support/server.js'
import { config, holderOf, HOUR, iso, NO_SUCH_ID } from './people.js'

const tokensOf = async (holder) => (await holder.gql('{ me { user { tokens { id name } } } }')).me.user.tokens

describe('tokens and users', () => {
  let server, admin, mia

  beforeAll(async () => {
    server = await startTestServer({ config })
    admin = holderOf(server)
    mia = await admin.newUser('mia')
  })
  afterAll(() => server.close())

  it('answers a wrong, malformed, expired or revoked token in the same words', async () => {
    const expired = await mia.withToken({ expiresAt: iso(server.clock.now() + HOUR) })
    const revoked = await mia.withToken({})
    await mia.must('revokeToken', { id: revoked.tokenId })
    await server.advance(HOUR - 1)
    expect(await expired.signsIn()).toBe(true)
    await server.advance(1)
    const answers = []
    for (const token of [`${mia.token}x`, '', 'a.b.c', 'two words', expired.token, revoked.token]) {
      const { status, data, errors } = await server.raw('{ me { user { username } } }', {}, token)
      answers.push(JSON.stringify({ status, data, errors }))
    }
    expect(new Set(answers).size).toBe(1)
    expect(answers[0]).toContain('UNAUTHENTICATED')
  })

  it('stores no secret', async () => {
    const stored = JSON.stringify(await server.app.db.query('select * from token'))
    expect(stored).toContain(mia.tokenId)
    for (const secret of [mia.token, ADMIN_TOKEN]) expect(stored).not.toContain(secret)
  })

  it('gives no token a longer life than its maker', async () => {
    const expiresAt = server.clock.now() + HOUR
    const brief = await mia.withToken({ expiresAt: iso(expiresAt) })
    expect((await brief.withToken({})).expiresAt).toBe(iso(expiresAt))
    expect(await brief.refused('createToken', { input: { expiresAt: iso(expiresAt + 1) } })).toMatchObject({
      code: 'FORBIDDEN',
      field: ['input', 'expiresAt'],
    })
  })

  it('gives no token more rights than its maker, and does not say who exists', async () => {
    const refusal = (input) => mia.refused('createToken', { input })
    expect((await refusal({ workerActions: ['a'] })).code).toBe('FORBIDDEN')
    expect((await refusal({ producerProjects: ['default'] })).code).toBe('FORBIDDEN')
    expect((await refusal({ username: 'admin' })).code).toBe('FORBIDDEN')
    expect(await refusal({ username: 'admin' })).toEqual(await refusal({ username: 'nobody' }))
    expect((await refusal({ agentId: (await admin.newAgent()).id })).code).toBe('NOT_FOUND')
  })

  it.each([
    [{ expiresAt: '2001-01-01T00:00:00Z' }, 'expiresAt'],
    [{ name: 'punctual: data folder' }, 'name'],
    [{ name: 'a\0b' }, 'name'],
    [{ agentId: 'x' }, 'agentId'],
    [{ conversationId: 'c' }, 'conversationId'],
    [{ workerActions: [] }, 'workerActions'],
    [{ workerActions: ['a b'] }, 'workerActions'],
    [{ workerActions: ['a'], producerProjects: ['b'] }, 'workerActions'],
    [{ producerProjects: ['b'], readOnly: true }, 'producerProjects'],
    [{ producerProjects: ['/projects/web'] }, 'producerProjects'],
  ])('refuses the input %j', async (input, name) => {
    const { code, field } = await admin.refused('createToken', { input })
    expect([code, field[1]]).toEqual(['INVALID', name])
  })

  it("lets only its user or an admin revoke a token, and closes that token's sockets", async () => {
    const other = await admin.newUser('other')
    const spare = await mia.withToken({})
    const events = await server.subscribe('subscription { runEvents { type } }', {}, spare.token)
    expect((await other.refused('revokeToken', { id: spare.tokenId })).code).toBe('NOT_FOUND')
    expect((await other.refused('revokeToken', { id: NO_SUCH_ID })).code).toBe('NOT_FOUND')
    await admin.must('revokeToken', { id: spare.tokenId })
    await events.closed
    expect((await tokensOf(mia)).map(({ id }) => id)).not.toContain(spare.tokenId)
  })

  it("ends a disabled user's tokens for good, and its agents' too", async () => {
    const leaver = await admin.newUser('leaver')
    const agent = await leaver.newAgent()
    await admin.must('saveUser', { input: { username: 'leaver', disabled: true } })
    expect((await admin.refused('createToken', { input: { username: 'leaver' } })).code).toBe('INVALID')
    await admin.must('saveUser', { input: { username: 'leaver', disabled: false } })
    expect([await leaver.signsIn(), await agent.signsIn()]).toEqual([false, false])
  })

  it("takes a former admin's powers from its tokens and its open sockets", async () => {
    const former = await admin.newUser('former', { role: 'ADMIN' })
    const worker = await former.withToken({ workerActions: ['a'] })
    const socket = server.connect(former.token)
    expect((await socket.request('{ users { nodes { username } } }')).errors).toBeUndefined()
    await admin.must('saveUser', { input: { username: 'former', role: 'MEMBER' } })
    expect([await former.signsIn(), await worker.signsIn()]).toEqual([true, false])
    const answer = await socket.request('{ users { nodes { username } } }').catch((closed) => closed)
    expect(answer.data?.users).toBeUndefined()
  })

  it('keeps what a save leaves out, and resets what it makes null', async () => {
    const save = async (fields) => (await admin.must('saveUser', { input: { username: ' kim ', ...fields } })).user
    await save({ role: 'ADMIN', groups: ['ops', ' ops', 'web'] })
    expect(await save({ disabled: true })).toMatchObject({ username: 'kim', role: 'ADMIN', groups: ['ops', 'web'] })
    expect(await save({ role: null, groups: null, disabled: null })).toMatchObject({
      role: 'MEMBER',
      groups: [],
      disabled: false,
    })
    const everyone = await admin.refused('saveUser', { input: { username: 'kim', groups: ['*'] } })
    expect(everyone.field).toEqual(['input', 'groups', '0'])
  })

  it('pages through the users by name', async () => {
    const query =
      'query ($first: Int, $after: String) { users(first: $first, after: $after) { nodes { username } pageInfo { endCursor } } }'
    const { users: first } = await admin.gql(query, { first: 1 })
    const { users: rest } = await admin.gql(query, { after: first.pageInfo.endCursor })
    const names = [...first.nodes, ...rest.nodes].map(({ username }) => username)
    const stored = await server.app.db.query('select username from app_user')
    expect(names).toEqual(stored.map(({ username }) => username).sort())
  })

  it("tells a program nothing of its user's secret, tokens or figures", async () => {
    const query = '{ me { webhookSecret user { tokens { id } quotas { used } } } }'
    expect((await mia.gql(query)).me.webhookSecret).toMatch(/^whsec_/)
    expect((await (await mia.withToken({ readOnly: true })).gql(query)).me.webhookSecret).toBeNull()
    const oneJob = [{ public: true }, { workerActions: ['a'] }, { producerProjects: ['default'] }]
    const programs = await Promise.all(oneJob.map((input) => admin.withToken({ username: 'mia', ...input })))
    for (const program of [await mia.newAgent(), ...programs]) {
      expect((await program.gql(query)).me).toEqual({ webhookSecret: null, user: { tokens: [], quotas: [] } })
    }
    for (const program of programs) await expect(program.balance()).rejects.toMatchObject({ code: 'FORBIDDEN' })
  })
})

describe('the first admin', () => {
  async function start(settings = {}) {
    const server = await startTestServer({ settings })
    onTestFinished(() => server.close())
    return { server, admin: holderOf(server), signsIn: (token: string) => holderOf(server, token).signsIn() }
  }
  const OTHER = 'another-value-of-the-admin-variable'

  it('gets one token at the first start, and a lost one can be replaced', async () => {
    const { server, signsIn } = await start({ adminToken: undefined })
    expect(await ensureAdmin(server.app)).toEqual({ newToken: null })
    expect(await signsIn(server.token)).toBe(true)
    const replacement = await replaceAdminToken(server.app)
    expect([await signsIn(server.token), await signsIn(replacement)]).toEqual([false, true])
  })

  it('has the latest value of PUNCTUAL_ADMIN_TOKEN, unless somebody revoked that', async () => {
    const { server, admin, signsIn } = await start()
    const spare = await admin.withToken({})
    const signIns = async () => [await signsIn(ADMIN_TOKEN), await signsIn(OTHER), await spare.signsIn()]
    await ensureAdmin(server.app, OTHER)
    expect(await signIns()).toEqual([false, true, true])
    await ensureAdmin(server.app, ADMIN_TOKEN)
    expect(await signIns()).toEqual([true, false, true])

    const { id } = (await tokensOf(spare)).find(({ name }) => name?.includes('PUNCTUAL_ADMIN_TOKEN'))
    await spare.must('revokeToken', { id })
    await ensureAdmin(server.app, ADMIN_TOKEN)
    expect(await signIns()).toEqual([false, false, true])
    expect(server.logs.join()).toContain('Give it a new value')
  })

  it('has one token for a data folder', async () => {
    const { server, admin, signsIn } = await start()
    const first = await issueLocalToken(server.app, server.database.dataDir)
    const { length } = await tokensOf(admin)
    const second = await issueLocalToken(server.app, server.database.dataDir)
    expect([await signsIn(first), await signsIn(second)]).toEqual([false, true])
    expect(await tokensOf(admin)).toHaveLength(length)
  })

  it('cannot lock everyone out', async () => {
    const { admin } = await start()
    const last = await admin.withToken({})
    for (const { id } of await tokensOf(last)) if (id !== last.tokenId) await last.must('revokeToken', { id })
    await last.withToken({ readOnly: true })
    await last.must('saveUser', { input: { username: 'heir', role: 'ADMIN' } })
    expect((await last.refused('revokeToken', { id: last.tokenId })).code).toBe('CONFLICT')
    expect((await last.refused('saveUser', { input: { username: 'admin', disabled: true } })).code).toBe('CONFLICT')
    expect((await last.refused('saveUser', { input: { username: 'admin', role: 'MEMBER' } })).code).toBe('CONFLICT')
    await last.withToken({ username: 'heir' })
    await last.must('saveUser', { input: { username: 'admin', role: 'MEMBER' } })
  })
})
