import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, it, onTestFinished } from 'vitest'
import { program } from '../../src/cli/program.js'
import { table } from '../../src/cli/terminal.js'
import { readTime } from '../../src/cli/times.js'
import { BIN, startServerProcess } from '../support/process.js'
import { startReceiver } from '../support/receiver.js'
import { call, HOUR, operationsOf, startScheduler } from '../support/scheduler.js'
import { heard, NEW_YEAR, note, PATIENT, terminal } from './punctual.js'

const leaves = (command) => (command.commands.length > 0 ? command.commands.flatMap(leaves) : [command])

it('gives every command help, and all but serve and mcp --json', () => {
  expect(leaves(program).length).toBeGreaterThan(20)
  for (const command of leaves(program)) {
    expect(command.helpInformation().includes('--json'), command.name()).toBe(
      !['serve', 'mcp'].includes(command.name()),
    )
  }
})

it('exits with 0 for help, 1 for a failure and 2 for wrong usage', async () => {
  const { punctual } = await terminal()
  const cases = [
    [['apply', '--help'], 0, ''],
    [['list'], 1, 'No server runs here'],
    [['next', '0 0 9 * * *'], 1, 'has 6 fields'],
    [['lsit'], 2, 'Did you mean list?'],
    [['runs', '--status', 'broken'], 2, 'The statuses are'],
    [['run', 'x', '--input', '{a:1}'], 2, 'It is not JSON'],
    [['next', '@daily', '--after', 'soon'], 2, '"soon" is not a time'],
  ] as const
  for (const [args, exitCode, words] of cases) {
    expect(await punctual(...args)).toMatchObject({ exitCode, stderr: expect.stringContaining(words) })
  }
})

it("names the option that was refused, and not the API's field", async () => {
  const s = await startScheduler()
  await s.apply([note('a')])
  const { punctual } = await terminal(s)
  const long = 'x'.repeat(5000)
  for (const args of [
    ['watch', '--after', 'junk'],
    ['list', '--search', long],
    ['pause', 'a', '--note', long],
    ['run', 'a', '--idempotency-key', ''],
    ['token', 'create', '--name', ''],
    ['token', 'create', '--producer', 'default', '--worker', 'x'],
  ])
    expect((await punctual(...args)).stderr).toContain(`punctual: ${args.at(-2)}: `)
})

it('loads neither the server nor its libraries for a client command', async () => {
  const { env, folder, write } = await terminal(await startScheduler())
  await write(
    'hooks.mjs',
    `import { writeSync } from 'node:fs'\nexport const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context))`,
  )
  await write('spy.mjs', `import { register } from 'node:module'\nregister('./hooks.mjs', import.meta.url)`)
  // The bundle is split where these modules import lazily, but does not name what is in each part.
  const main = join(BIN, '../../src/cli/main.js')
  const { stderr } = await execa(process.execPath, ['--import', './spy.mjs', main, 'list'], { cwd: folder, env })
  const packages = new Set([...stderr.matchAll(/node_modules\/([^/\n]+)/g)].map(([, name]) => name))
  expect([...packages].sort()).toEqual(['commander', 'fast-string-truncated-width', 'fast-string-width', 'graphql-ws'])
  expect(stderr).not.toMatch(/dist\/src\/(api|db|engine|services)\//)
})

it("finds the server by its data folder, and sends that folder's token nowhere else", async () => {
  const s = await startScheduler()
  const other = await startReceiver()
  onTestFinished(() => other.close())
  const { json, withEnv } = await terminal(undefined, { PUNCTUAL_DATA_DIR: s.database.dataDir })
  expect(await json('list')).toEqual([])
  expect(await withEnv({ PUNCTUAL_URL: other.url })('list')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('PUNCTUAL_TOKEN is not'),
  })
  expect(other.requests).toEqual([])
  expect((await withEnv({ PUNCTUAL_TOKEN: 'wrong' })('list')).stderr).toContain('valid token')
  expect((await withEnv({ PUNCTUAL_URL: other.url, PUNCTUAL_TOKEN: 't' })('list')).stderr).toContain(
    'No Punctual server answers',
  )
})

it('picks an activity by key or id, and never guesses', async () => {
  const s = await startScheduler()
  const { json, punctual } = await terminal(s)
  const first = await s.create(note('same'))
  expect((await punctual('pause', '')).exitCode).toBe(1)
  await s.must('saveNode', { input: { path: '/projects/web' } })
  const second = await s.create(note('same', { nodePath: '/projects/web' }))
  const { exitCode, stderr } = await punctual('pause', 'same')
  expect([exitCode, stderr.includes(first.id), stderr.includes(second.id)]).toEqual([1, true, true])
  expect(await json('pause', 'same', '--node', '/projects/web', '--until', '2h')).toMatchObject({
    id: second.id,
    disabledUntil: '2030-01-07T02:00:00.000Z',
  })
  expect(await json('resume', second.id.toUpperCase())).toMatchObject({ enabled: true })
  expect((await punctual('list', '--limit', '1')).stderr).toContain('These are the first 1.')
})

it('lists, explains and cancels runs, and exits as an awaited run ended', async () => {
  const s = await startScheduler()
  const { json, punctual } = await terminal(s)
  const execution = { retryPolicy: { maximumAttempts: 1 } }
  await s.create({
    key: 'bad',
    schedule: { cron: '30 2 * * *' },
    timeZone: 'Europe/Berlin',
    target: call('fail'),
    execution,
  })
  await s.create({
    key: 'slow',
    schedule: NEW_YEAR,
    target: call('hold', { obeys: true }),
    execution: { cancellationType: 'TRY_CANCEL' },
  })
  await s.advance(1.5 * HOUR)
  await s.advance(HOUR)
  expect(await json('explain', 'bad', '2:30')).toMatchObject({ at: '2030-01-07T01:30:00.000Z', verdict: 'FAILED' })
  expect((await punctual('runs', 'bad', '--status', 'failed')).stdout).toMatch(
    /2030-01-07T02:30:00\+01:00 +SCHEDULE +FAILED .*It broke\./,
  )
  expect(await punctual('run', 'bad', '--wait')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('It broke.'),
  })

  const waiting = punctual('run', 'slow', '--wait')
  await expect.poll(() => s.held.length, PATIENT).toBe(1)
  expect(await punctual('run', 'slow')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('SKIPPED') })
  expect(await json('cancel', s.held[0].runId)).toMatchObject({ status: 'CANCELLED' })
  expect(await waiting).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('ended CANCELLED') })
})

it("keeps users' text from acting on the terminal", async () => {
  const nasty = 'a\x1b]0;title\x07\r\x9b2J\u202eb'
  const s = await startScheduler({ config: { actions: { say: (_, ctx) => (ctx.log(nasty), nasty) } } })
  const { json, punctual } = await terminal(s)
  await s.create({ key: nasty, name: `${nasty}\nforged row`, schedule: NEW_YEAR, target: call('say') })
  const { id } = await json('run', nasty, '--wait')
  for (const args of [
    ['list'],
    ['list', '--json'],
    ['runs'],
    ['logs', id],
    ['export'],
    ['run', nasty, '--wait'],
    ['pause', nasty],
  ]) {
    const { stdout, stderr } = await punctual(...args)
    expect(stdout).toContain('a\\u001b]0;title')
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
  }
  expect((await punctual('list')).stdout.split('\n')).toHaveLength(2)
  expect((await json('list'))[0].key).toBe(nasty)
})

it('lines up wide characters in a table', () => {
  expect(table(['日本', 'abcde'], { A: (row) => row, NONE: () => null, B: () => 1 })).toBe(
    'A      B\n日本   1\nabcde  1',
  )
})

it('follows a log with each line once, also past the cap, where LOG events stop', async () => {
  const s = await startScheduler({ realClock: true })
  const { punctual } = await terminal(s)
  const run = await s.runNow((await s.create({ schedule: NEW_YEAR, target: call('hold') })).id)
  await expect.poll(() => s.held.length, PATIENT).toBe(1)
  s.held[0].log('before')
  const following = punctual('logs', run.id, '--follow')
  const printed = heard(following.stdout)
  const lines = ['before']
  for (const text of ['same', 'same', ...Array.from({ length: 20 }, () => 'é'.repeat(30_000)), 'past the cap']) {
    if (lines.length % 4 === 1) await expect.poll(() => printed().split('\n').length - 1, PATIENT).toBe(lines.length)
    s.held[0].log(text)
    lines.push(text)
  }
  await expect.poll(() => printed().endsWith('past the cap\n'), PATIENT).toBe(true)
  s.held[0].release(null)
  const { stdout, exitCode } = await following
  expect([exitCode, stdout === lines.join('\n')]).toEqual([0, true])
  expect((await punctual('logs', run.id)).stderr).toMatch(/bytes are missing here/)
})

it('watches across a kill of the server, and ends on Ctrl-C', async () => {
  const server = await startServerProcess()
  onTestFinished(() => server.close())
  const s = operationsOf(server)
  const { id } = await s.create(note('seen'))
  const watching = (await terminal(undefined, { PUNCTUAL_DATA_DIR: server.database.dataDir })).punctual('watch')
  const [printed, noted] = [heard(watching.stdout), heard(watching.stderr)]
  await expect.poll(noted, PATIENT).toContain('Watching')
  await server.restart()
  await s.runNow(id)
  await expect.poll(printed, PATIENT).toMatch(/^\S+ +FIRED .* seen\n\S+ +STARTED .*\n\S+ +SUCCEEDED .*\n$/)
  watching.kill('SIGINT')
  expect((await watching).exitCode).toBe(0)
})

it('creates, lists and revokes tokens', async () => {
  const s = await startScheduler()
  const { json, punctual, withEnv } = await terminal(s)
  await s.must('saveUser', { input: { username: 'member' } })
  const { id, secret } = await json('token', 'create', '--user', 'member', '--name', 'laptop', '--expires', '1d')
  expect((await punctual('token', 'list', '--all')).stdout).toMatch(/member +laptop +2030-01-08T00:00:00Z/)
  expect((await withEnv({ PUNCTUAL_TOKEN: secret })('token', 'list')).stdout.split('\n')).toHaveLength(2)
  await json('token', 'revoke', id)
  expect((await withEnv({ PUNCTUAL_TOKEN: secret })('list')).exitCode).toBe(1)
})

it('makes no database where there is none to back up, restore from or recover', async () => {
  const { punctual, folder } = await terminal()
  for (const args of [
    ['backup', 'file'],
    ['restore', 'missing'],
    ['token', 'create'],
  ])
    expect((await punctual(...args)).exitCode).toBe(1)
  expect(existsSync(join(folder, '.punctual'))).toBe(false)
})

describe('a typed time', () => {
  const setting = { now: Date.parse('2030-01-07T12:00:00Z'), timeZone: 'Asia/Tokyo' }
  it.each([
    ['2030-02-01t09:00:00.250z', 'past', '2030-02-01T09:00:00.250Z'],
    ['2030-02-01 09:00-05:00', 'past', '2030-02-01T14:00:00.000Z'],
    [' 2030-02-01 ', 'future', '2030-01-31T15:00:00.000Z'],
    ['9:00', 'past', '2030-01-07T00:00:00.000Z'],
    ['9:00', 'future', '2030-01-08T00:00:00.000Z'],
    ['23:00', 'past', '2030-01-06T14:00:00.000Z'],
    ['2h ago', 'past', '2030-01-07T10:00:00.000Z'],
    ['in 1 day', 'future', '2030-01-08T12:00:00.000Z'],
  ] as const)('%s, toward the %s, is %s', (text, toward, instant) => {
    expect(new Date(readTime(text, { ...setting, toward })).toISOString()).toBe(instant)
  })
  it.each(['', '2030-02-30', '25:00', '01/02/2030', '9', 'Z', '2h ago'])('%j is refused', (text) => {
    expect(() => readTime(text, { ...setting, toward: 'future' })).toThrow('is not a time')
  })
})
