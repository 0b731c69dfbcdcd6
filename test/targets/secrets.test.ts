import { spawnSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { afterAll, afterEach, beforeEach, expect, it, vi } from 'vitest'
import { Secrets } from '../../src/catalog/secrets.js'
import { newCertificate } from '../support/certificate.js'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { startHttpsHost } from './git-hosts.js'
import { newRepository } from './repository.js'
import { logOf, ONCE, refusalOf, schedulingOn } from './scheduling.js'

const folder = await temporaryFolder()
const receiver = await startReceiver()
const server = await startTestServer({
  config: { actions: { show: { command: ['cat', 'README.md', '.git/config'] } } },
})
const admin = schedulingOn(server)
const mia = await admin.member('mia', ['ops'])
afterAll(async () => {
  await server.close()
  await receiver.close()
  await removeFolder(folder)
})

const KEY = 'hunter2+/=&key'
const AUTHORIZED = { authorization: 'Bearer {{ secrets.KEY }}' }
const sent = () => receiver.requests.at(-1)

beforeEach(() => {
  receiver.answer(200)
  vi.stubEnv('PUNCTUAL_SECRET_KEY', KEY)
  vi.stubEnv('PUNCTUAL_SECRET_HOOK', `${receiver.url}/services/T0/hunter2path`)
})

afterEach(async () => {
  const { db } = server.app
  const tables = await db.query('select tablename from pg_tables where schemaname = current_schema() order by 1')
  const stored = await db.query(tables.map(({ tablename }) => `select t::text from ${tablename} t`).join(' union all '))
  expect(JSON.stringify([stored, server.logs])).not.toContain('hunter2')
})

it("fills in an endpoint's URL and headers, and shows only the placeholders", async () => {
  const input = {
    code: 'whole',
    url: '{{ secrets.HOOK }}?key={{secrets.KEY}}',
    headers: { ...AUTHORIZED, 'x-plain': 'text' },
  }
  const { endpoint } = await admin.endpoint({ ...input, groups: ['*'] })
  expect(endpoint.definition).toMatchObject({ ...input, headers: { ...AUTHORIZED, 'x-plain': null } })
  expect(await mia.query('{ endpoints { url } }')).toEqual([{ url: '{{ secrets.HOOK }}' }])
  expect(await mia.run({ outbound: { endpoint: 'whole' } })).toMatchObject({ status: 'SUCCEEDED' })
  expect(sent().path).toBe(`/services/T0/hunter2path?key=${encodeURIComponent(KEY)}`)
  expect(sent().headers.authorization).toBe(`Bearer ${KEY}`)
})

it('names the placeholder in errors and queues, and masks an answer that echoes a value', async () => {
  await admin.endpoint({ code: 'echo', url: '{{ secrets.HOOK }}', headers: AUTHORIZED })
  const activity = await admin.create({ outbound: { endpoint: 'echo' } }, ONCE)
  const echo =
    (status) =>
    ({ path, headers }) => ({ status, body: { path, key: headers.authorization } })
  receiver.answer(echo(200), echo(400), 'reset')
  expect((await admin.fire(activity)).output).toEqual({ status: 200, body: { path: '***', key: 'Bearer ***' } })
  expect((await admin.fire(activity)).error.message).toBe(
    '{{ secrets.HOOK }} answered with status 400: {"path":"***","key":"Bearer ***"}',
  )
  expect((await admin.fire(activity)).error.message).toMatch(/^No answer came from \{\{ secrets\.HOOK \}\}: /)
  const waiting = await admin.run({ outbound: { endpoint: 'echo' } })
  expect(await server.app.db.query('select queue from active_run')).toEqual([{ queue: 'http:{{ secrets.HOOK }}' }])
  await admin.cancel(waiting.id)
})

it('leaves a placeholder as text when an input brings it', async () => {
  const target = { outbound: { url: receiver.url, headers: AUTHORIZED, body: { text: '{{ input.text }}' } } }
  await admin.run(target, {}, { text: '{{ secrets.KEY }}' })
  expect(sent()).toMatchObject({ headers: { authorization: `Bearer ${KEY}` }, json: { text: '{{ secrets.KEY }}' } })
})

it("refuses a member's secret, and lets a member save an admin's back only unchanged", async () => {
  await admin.endpoint({ code: 'open', url: receiver.url, groups: ['*'] })
  const outbound = { endpoint: 'open', headers: AUTHORIZED }
  const refused = { code: 'FORBIDDEN', field: 'input.target.outbound.headers.authorization' }
  expect(refusalOf(await mia.attempt.create({ outbound }))).toMatchObject(refused)
  expect(
    refusalOf(
      await mia.attempt.create({ outbound: { ...outbound, headers: { authorization: '{{ secrets.NONE }}' } } }),
    ),
  ).toMatchObject(refused)

  const activity = await admin.create({ outbound }, { runAs: 'mia', ownedBy: 'ops' })
  for (const authorization of [null, AUTHORIZED.authorization]) {
    const back = { ...outbound, headers: { authorization } }
    expect(await mia.update(activity.id, { target: { outbound: back } })).toMatchObject({ revision: 1 })
    const edited = await mia.attempt.update(activity.id, { target: { outbound: { ...back, method: 'DELETE' } } })
    expect(refusalOf(edited)).toMatchObject(refused)
  }
  await mia.fire(activity)
  expect(sent().headers.authorization).toBe(`Bearer ${KEY}`)
})

it('refuses a secret that is missing, unfit or misplaced, with the cure', async () => {
  vi.stubEnv('PUNCTUAL_SECRET_LINES', 'hunter2\nhunter2')
  const endpoint = (more) => admin.attempt.endpoint({ code: 'bad', url: receiver.url, ...more })
  const outbound = (more, options?) => admin.attempt.create({ outbound: { url: receiver.url, ...more } }, options)
  const remote = (url) => admin.attempt.node({ path: '/projects/bad', gitRemotes: [{ name: 'origin', url }] })
  const missing = 'The secret "NONE" is missing. Set PUNCTUAL_SECRET_NONE or PUNCTUAL_SECRET_NONE_FILE'
  for (const [saving, field, message] of [
    [endpoint({ url: '{{ secrets.NONE }}' }), 'url', missing],
    [endpoint({ headers: { a: '{{ secrets.NONE }}' } }), 'headers.a', missing],
    [outbound({ headers: { a: '{{ secrets.NONE }}' } }), 'target.outbound.headers.a', missing],
    [remote('{{ secrets.NONE }}'), 'gitRemotes.0.url', missing],
    [remote('{{ secrets.KEY }}'), 'gitRemotes.0.url', "A remote's URL is"],
    [endpoint({ url: '{{ secrets.KEY }}' }), 'url', 'not an http or https URL'],
    [endpoint({ headers: { a: '{{ secrets.LINES }}' } }), 'headers.a', 'must be one line'],
    [endpoint({ headers: { a: '${{ secrets.KEY }}' } }), 'headers.a', 'Write it like {{ secrets.NAME }}'],
    [endpoint({ headers: { a: '{{ Secret.KEY }}' } }), 'headers.a', 'Write it like {{ secrets.NAME }}'],
    [endpoint({ headers: { a: '{{ secrets.KEY_FILE }}' } }), 'headers.a', 'does not end in _FILE'],
    [outbound({ url: '{{ secrets.HOOK }}' }), 'target.outbound.url', 'Save this URL as an endpoint'],
    [outbound({ body: '{{ secrets.KEY }}' }), 'target.outbound.body', 'A secret is filled in only'],
    [outbound({}, { execution: { headers: AUTHORIZED } }), 'execution.headers', 'A secret is filled in only'],
  ]) {
    const refusal = refusalOf(await saving)
    expect(refusal).toMatchObject({
      code: 'INVALID',
      field: `input.${field}`,
      message: expect.stringContaining(message),
    })
    expect(refusal.message).not.toContain('hunter2')
  }
})

it("reads a secret's file as each request leaves, and fails the attempt by name while it is gone", async () => {
  const file = join(folder, 'token')
  vi.stubEnv('PUNCTUAL_SECRET_TOKEN_FILE', file)
  writeFileSync(file, '\ufeffhunter2first\r\n')
  const activity = await admin.create({
    outbound: { url: receiver.url, headers: { 'x-token': '{{ secrets.TOKEN }}' } },
  })
  await admin.fire(activity)
  expect(sent().headers['x-token']).toBe('hunter2first')

  rmSync(file)
  const { id, error } = await admin.fire(activity)
  expect(error).toEqual({ type: 'SECRET_ERROR', message: expect.stringMatching(/^The secret "TOKEN" is missing/) })
  writeFileSync(file, 'hunter2second\n')
  await server.advance(60_000)
  expect(await admin.read(id)).toMatchObject({ status: 'SUCCEEDED', attempt: 2 })
  expect(sent().headers['x-token']).toBe('hunter2second')
})

const certificate = newCertificate(folder, 'DNS:localhost')

it.runIf(certificate)('signs in to a git remote', async () => {
  const source = newRepository(folder, { 'README.md': 'first\n' })
  const host = `localhost:${await startHttpsHost(folder, certificate, [`git:${KEY}`])}`
  vi.stubEnv('GIT_SSL_CAINFO', certificate.cert)
  vi.stubEnv('no_proxy', 'localhost')
  vi.stubEnv('PUNCTUAL_SECRET_REMOTE', `https://git:${encodeURIComponent(KEY)}@${host}/hunter2gone.git`)
  async function fetched(url) {
    const gitRemotes = [{ name: 'origin', url }]
    expect((await admin.node({ path: '/projects/default', gitRemotes })).definition).toMatchObject({ gitRemotes })
    return admin.run({ change: { action: 'show', gitRemote: 'origin', gitRev: 'main' } }, ONCE)
  }
  expect(logOf(await fetched(`https://git:{{ secrets.KEY }}@${host}/${basename(source.folder)}`))[0]).toBe('first')
  expect((await fetched('{{ secrets.REMOTE }}')).error.message).toMatch(/repository 'https:\/\/\*+\/' not found/)
  expect(spawnSync('grep', ['-rl', 'hunter2', join(server.database.dataDir, 'git')]).status).toBe(1)
})

it('masks a value however an answer spells it, and wherever the answer is cut', () => {
  const spellings = [String, encodeURIComponent, JSON.stringify, (text) => JSON.stringify(text).replaceAll('/', '\\/')]
  fc.assert(
    fc.property(fc.stringMatching(/^[!-~]{0,20}$/), fc.constantFrom(...spellings), fc.nat(60), (rest, spell, cut) => {
      vi.stubEnv('PUNCTUAL_SECRET_ANY', `hunter2${rest}`)
      const secrets = new Secrets()
      const answer = `Got ${spell(secrets.fill('{{ secrets.ANY }}'))}.`
      expect(secrets.mask(answer)).toMatch(/^Got "?\*\*\*/)
      expect(secrets.mask(answer.slice(0, cut), false)).not.toMatch(/^Got "?h/)
    }),
    { seed: 1 },
  )
})
