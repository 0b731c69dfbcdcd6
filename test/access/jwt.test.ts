import { generateKeyPair, UnsecuredJWT } from 'jose'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { isPassing } from '../../src/client/errors.js'
import { createClient } from '../../src/client/index.js'
import { readSettings } from '../../src/server/settings.js'
import { startTestServer } from '../support/server.js'
import { AUDIENCE, ISSUER, JWT_SECRET, signWithSecret, startIdentityProvider } from './identity-provider.js'
import { config, holderOf, HOUR, iso, MINUTE, times } from './people.js'

const ME = '{ me { user { username role groups } } }'

describe('a JWT signed with a shared secret', () => {
  let server, admin
  const holder = async (claims: object, secret?: string) =>
    holderOf(server, await signWithSecret(server, claims, secret))

  beforeAll(async () => {
    const settings = { jwtSecret: JWT_SECRET, jwtIssuer: ISSUER, jwtAudience: AUDIENCE }
    server = await startTestServer({ config, settings })
    admin = holderOf(server)
  })
  afterAll(() => server.close())

  it('is the member jwt:<sub> with its groups, whatever else it claims', async () => {
    const { me } = await (await holder({ sub: 'admin', groups: ['web', 'ops', 7], role: 'ADMIN' })).gql(ME)
    expect(me.user).toEqual({ username: 'jwt:admin', role: 'MEMBER', groups: ['ops', 'web'] })
    expect((await (await holder({ sub: 'lone', groups: 'ops' })).gql(ME)).me.user.groups).toEqual(['ops'])
    expect(await admin.refused('saveUser', { input: { username: 'jwt:admin', role: 'ADMIN' } })).toMatchObject({
      code: 'INVALID',
      field: ['input', 'role'],
    })
  })

  it.each([
    ['another issuer', { iss: 'https://other.example' }],
    ['another audience', { aud: 'other' }],
    ['no audience', { aud: undefined }],
    ['the client_id of another app', { aud: undefined, client_id: 'other' }],
    ['another audience, whatever its client_id', { aud: 'other', client_id: AUDIENCE }],
    ['no subject', { sub: undefined }],
    ['a subject that cannot be stored', { sub: 'a\0b' }],
    ['no expiry', { exp: undefined }],
    ['an expiry in the past', { exp: 1 }],
    ['a start in the future', { nbf: 2 ** 32 }],
  ])('is refused with %s', async (_name, claims) => {
    expect(await (await holder({ sub: 'jo', ...claims })).signsIn()).toBe(false)
  })

  it.each([{ aud: ['other', AUDIENCE] }, { aud: undefined, client_id: AUDIENCE }])(
    'is accepted with %j',
    async (claims) => {
      expect(await (await holder({ sub: 'jo', ...claims })).signsIn()).toBe(true)
    },
  )

  it.each([{ _claim_names: { groups: 'src1' } }, { hasgroups: true }])(
    'keeps the groups that its user has when it says %j, and loses them when it is silent',
    async (overage) => {
      const sub = Object.keys(overage)[0]
      const groupsWith = async (claims) => (await (await holder({ sub, ...claims })).gql(ME)).me.user.groups
      expect(await groupsWith(overage)).toEqual([])
      expect(await groupsWith({ groups: ['ops'] })).toEqual(['ops'])
      expect(await groupsWith({ ...overage, jti: 'second' })).toEqual(['ops'])
      await admin.must('saveUser', { input: { username: `jwt:${sub}`, groups: ['web'] } })
      expect(await groupsWith(overage)).toEqual(['web'])
      expect(server.logs.join()).toContain('too many groups')
      expect(await groupsWith({})).toEqual([])
    },
  )

  it('has each reason for a refusal logged once a minute, without the token or its claims', async () => {
    await server.advance(MINUTE)
    const from = server.logs.length
    const wrong = [
      await holder({ sub: 'hush', iss: 'other' }),
      await holder({ sub: 'hush', aud: 'other' }),
      await holder({ sub: 'hush', exp: 1 }),
      await holder({ sub: 'hush' }, `not ${JWT_SECRET}`),
    ]
    for (const { signsIn } of wrong) await times(5, signsIn)
    await server.advance(MINUTE)
    await wrong[0].signsIn()
    const lines = server.logs.slice(from).filter((line) => line.includes('A JWT was refused'))
    expect(lines.map((line) => /iss|aud|exp\b|signature/.exec(JSON.parse(line).msg)[0])).toEqual([
      'iss',
      'aud',
      'exp',
      'signature',
      'iss',
    ])
    expect(server.logs.join()).not.toMatch(/hush|eyJ/)
  })

  it('is refused with another secret, or none', async () => {
    expect(await (await holder({ sub: 'jo' }, `not ${JWT_SECRET}`)).signsIn()).toBe(false)
    const unsecured = new UnsecuredJWT({ sub: 'jo', iss: ISSUER, aud: AUDIENCE, exp: 2 ** 32 }).encode()
    expect(await holderOf(server, unsecured).signsIn()).toBe(false)
    expect(await holderOf(server, `${unsecured}AAAA`).signsIn()).toBe(false)
  })

  it('ends at its expiry, with its sockets and the tokens that it made', async () => {
    const jo = await holder({ sub: 'jo' })
    const made = await jo.withToken({})
    expect(made.expiresAt).toBe(iso(server.clock.now() + HOUR))
    const events = await server.subscribe('subscription { runEvents { type } }', {}, jo.token)
    await server.advance(HOUR)
    expect([await jo.signsIn(), await made.signsIn()]).toEqual([false, false])
    await events.closed
  })

  it('ends when its user is disabled', async () => {
    const gone = await holder({ sub: 'gone' })
    expect(await gone.signsIn()).toBe(true)
    await admin.must('saveUser', { input: { username: 'jwt:gone', disabled: true } })
    expect([await gone.signsIn(), await (await holder({ sub: 'gone', groups: ['new'] })).signsIn()]).toEqual([
      false,
      false,
    ])
  })

  it('writes its user only when the groups change', async () => {
    const before = server.app.credentialCache.usersVersion
    const first = await holder({ sub: 'steady', groups: ['a', 'b'] })
    await times(10, first.signsIn)
    await (await holder({ sub: 'steady', groups: ['b', 'a'], jti: 'second' })).signsIn()
    expect(server.app.credentialCache.usersVersion).toBe(before)
    await (await holder({ sub: 'steady', groups: ['c'] })).signsIn()
    expect(server.app.credentialCache.usersVersion).toBe(before + 1)
  })

  it('fires with the groups last seen, which an older token does not bring back', async () => {
    await admin.must('saveProjectNode', { input: { path: '/projects/ops', groups: ['ops'] } })
    const inOps = await holder({ sub: 'mover', groups: ['ops'] })
    const unused = await holder({ sub: 'mover', groups: ['ops'], jti: 'unused' })
    const id = await inOps.create({ nodePath: '/projects/ops', schedule: { every: '10m' } })
    await server.advance(10 * MINUTE)
    await (await holder({ sub: 'mover', groups: [] })).signsIn()
    await Promise.all([inOps.signsIn(), unused.signsIn()])
    await server.advance(10 * MINUTE)
    expect(await admin.outcomes(id)).toEqual(['SUCCEEDED', 'REJECTED/FORBIDDEN'])
  })
})

it.each([
  ['cognito:groups', { 'cognito:groups': ['ops'] }],
  ['https://app.example.com/groups', { 'https://app.example.com/groups': ['ops'] }],
  ['realm_access.roles', { realm_access: { roles: ['ops'] } }],
  ['resource_access.my.app.roles', { resource_access: { my: {}, 'my.app': { roles: ['ops'] } } }],
])('takes the groups from the claim %s', async (claim, claims) => {
  const { jwtGroupsClaim } = readSettings({ PUNCTUAL_JWT_GROUPS_CLAIM: claim })
  const server = await startTestServer({ settings: { jwtSecret: JWT_SECRET, jwtGroupsClaim } })
  onTestFinished(() => server.close())
  const jwt = await signWithSecret(server, { sub: 'jo', groups: ['other'], ...claims })
  expect((await server.gql(ME, {}, jwt)).me.user.groups).toEqual(['ops'])
})

describe('a JWT checked against a JWKS', () => {
  async function start() {
    const provider = await startIdentityProvider()
    const server = await startTestServer({ settings: provider.settings })
    onTestFinished(() => Promise.all([server.close(), provider.receiver.close()]))
    const signsIn = async (jwt: Promise<string>) => holderOf(server, await jwt).signsIn()
    return { provider, server, signsIn }
  }

  it('signs in with each published key and no other, on one fetch of the keys', async () => {
    const { provider, server, signsIn } = await start()
    expect(await signsIn(provider.sign(server, { sub: 'r' }, 'RS256'))).toBe(true)
    expect(await signsIn(provider.sign(server, { sub: 'e' }, 'ES256'))).toBe(true)
    const { privateKey } = await generateKeyPair('ES256')
    expect(await signsIn(provider.sign(server, { sub: 'e' }, 'ES256', privateKey))).toBe(false)
    expect(await signsIn(signWithSecret(server, { sub: 'r' }, JSON.stringify(provider.keys[0])))).toBe(false)
    expect(provider.receiver.requests).toHaveLength(1)
    expect(server.logs.join()).not.toContain('PUNCTUAL_JWKS_URL')
  })

  it('is to be tried again while the keys cannot be read, which is logged once, and signs in afterwards', async () => {
    const { provider, server } = await start()
    const token = await provider.sign(server, { sub: 'r' })
    for (const fault of [503, 'reset', { body: '<html>' }, { body: {} }]) {
      provider.receiver.answer(fault)
      expect(await server.raw(ME, {}, token)).toMatchObject({
        status: 503,
        errors: [{ extensions: { code: 'JWKS_UNAVAILABLE' } }],
      })
    }
    expect(await server.connect(token).closed).toEqual({ code: 1013, reason: 'JWKS_UNAVAILABLE' })
    const client = createClient({ url: server.url, token })
    expect(await client.request(ME).catch(isPassing)).toBe(true)
    expect(server.logs.filter((line) => line.includes('PUNCTUAL_JWKS_URL'))).toHaveLength(1)

    provider.receiver.answer({ body: { keys: provider.keys } })
    expect((await client.request(ME)).me.user.username).toBe('jwt:r')
  })

  it('is a 401 when it names a key that the provider lacks', async () => {
    const { provider, server } = await start()
    provider.receiver.answer({ body: { keys: provider.keys.slice(1) } })
    expect((await server.raw(ME, {}, await provider.sign(server, { sub: 'r' }))).status).toBe(401)
  })
})
