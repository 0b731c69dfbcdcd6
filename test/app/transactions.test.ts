import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { createPunctual } from '../../src/app/index.js'
import { openPunctual } from '../../src/app/punctual.js'
import { createClient } from '../../src/client/index.js'
import { ManualClock } from '../../src/db/clock/manual-clock.js'
import { advance } from '../../src/testing/advance.js'
import { administer, freshDatabase, postgresUrl } from '../support/database.js'
import { recording } from './recording.js'

const PATIENTLY = { timeout: 30_000 }
const HOUR = 3_600_000
const { note, calls, texts } = recording()

describe.runIf(postgresUrl)('calls in a transaction', () => {
  let database, punctual, app, client
  const clock = new ManualClock()
  const options = () => ({ actions: [note], databaseUrl: database.url, schema: 'jobs', dataDir: database.dataDir })
  async function start() {
    ;({ punctual, app } = await openPunctual({ ...options(), port: 0, logLevel: 'error' }, {}, { clock }))
    await app.engine.keepHistory()
    client = createClient({ url: punctual.url, token: punctual.token })
  }
  beforeAll(async () => {
    database = await freshDatabase()
    await start()
  })
  afterEach(() => void calls.splice(0))
  afterAll(() => punctual.stop().then(database.drop))

  const pass = (ms) => advance(app, clock, clock.now() + ms)
  const sql = (statement) => administer(database.url, statement)
  const schedule = (tx, text, more) => punctual.schedule(note, { text }, { in: '1h', tx, ...more })
  async function begin(url = database.url) {
    const tx = new pg.Client(url).on('error', () => {})
    await tx.connect()
    onTestFinished(() => tx.end())
    await tx.query('begin')
    return tx
  }
  async function committed(work) {
    const tx = await begin()
    await work(tx)
    await tx.query('commit')
  }

  it('happen if and only if it commits', async () => {
    await schedule(undefined, 'survives a rolled-back cancel', { key: 'kept' })
    await schedule(undefined, 'cancelled', { key: 'dropped' })
    const undone = await begin()
    await schedule(undone, 'rolled back')
    await punctual.cancel('kept', { tx: undone })
    await undone.query('rollback')
    await committed(async (tx) => {
      await schedule(tx, 'committed {{ as is }}', { in: '2h' })
      await punctual.cancel('dropped', { tx })
      await tx.query('savepoint part')
      await schedule(tx, 'rolled back in part')
      await tx.query('rollback to part')
    })
    await pass(2 * HOUR)
    expect(texts()).toEqual(['survives a rolled-back cancel', 'committed {{ as is }}'])
    expect(await sql('select from jobs.stored_call')).toEqual([])
  })

  it('hold up nothing while it is open, not even a direct call with their key', async () => {
    const open = await begin()
    await schedule(open, 'late commit', { key: 'busy', in: '3h' })
    await schedule(undefined, 'direct', { key: 'busy' })
    await committed((tx) => schedule(tx, 'another key', { key: 'free', in: '2h' }))
    await pass(2 * HOUR)
    expect(texts()).toEqual(['direct', 'another key'])
    await open.query('commit')
    await pass(HOUR)
    expect(texts()).toEqual(['direct', 'another key', 'late commit'])
  })

  it('keep their commit order for one key', async () => {
    const [first, second] = [await begin(), await begin()]
    await schedule(first, 'first', { key: 'café' })
    const waiting = schedule(second, 'second', { key: ' cafe\u0301' })
    const waiters = () =>
      sql(`select from pg_stat_activity where wait_event = 'advisory' and pid = ${second.processID}`)
    await expect.poll(waiters, PATIENTLY).toHaveLength(1)
    await schedule(first, 'first again', { key: 'café' })
    await first.query('commit')
    await waiting
    await second.query('commit')
    await pass(HOUR)
    expect(texts()).toEqual(['second'])
  })

  it('start with no advance, once the server hears of them', async () => {
    await committed((tx) => schedule(tx, 'now', { in: '0s' }))
    await expect.poll(texts, PATIENTLY).toEqual(['now'])
  })

  it('come from plain SQL, with `in` counted from the call', async () => {
    const [{ at }] = await sql(
      `select jobs.schedule_action('note', '{"text": "sql"}', '{"key": "sql", "in": "30d"}'), clock_timestamp() as at`,
    )
    await pass(0)
    const [{ nextRunAt }] = (await client.activities({ filter: { key: 'sql' } })).nodes
    expect(Date.parse(nextRunAt) - 720 * HOUR).toBeLessThanOrEqual(at.getTime() + 1)
    expect(Date.parse(nextRunAt) - 720 * HOUR).toBeGreaterThan(at.getTime() - 60_000)
    await sql(`select jobs.cancel_action('sql')`)
    await pass(721 * HOUR)
    expect(texts()).toEqual([])
  })

  it.each([
    [`schedule_action('nope', null, '{"in": "1h"}')`, /There is no action "nope"/],
    [`schedule_action('note', null, '{"in": "1h", "cron": "* * * * *"}')`, /exactly one of/],
    [`schedule_action('note', null, null)`, /exactly one of/],
    [`schedule_action('note', null, '{"in": "1h", "key": " "}')`, /^key: /],
    [`cancel_action(null)`, /^key: /],
  ])('are refused in SQL: %s', (call, message) => expect(sql(`select jobs.${call}`)).rejects.toThrow(message))

  it('are checked beforehand, which leaves the transaction usable', async () => {
    const tx = await begin()
    await expect(schedule(tx, 5)).rejects.toThrow(/^input\.text: /)
    await expect(schedule(tx, 'a', { cron: '* * * * *' })).rejects.toThrow(/this has in and cron/)
    await expect(schedule(tx, 'a', { calendars: [{ code: 'nope' }] })).rejects.toThrow(/no calendar "nope"/)
    await expect(schedule(tx, 'a', { endAt: new Date(0) })).rejects.toThrow(/^endAt: .*would never fire/)
    await expect(punctual.cancel('a', { tx, nodePath: '/projects/nope' })).rejects.toThrow(/^nodePath: /)
    await expect(schedule({ query: {} }, 'a')).rejects.toThrow(/^tx: It has no method query/)
    await expect(schedule(null, 'a')).rejects.toThrow(/^tx: It has no method query/)
    expect((await tx.query('select from jobs.stored_call')).rows).toEqual([])
  })

  it('are kept when they are refused later, the admins are told, and the others go on', async () => {
    await committed(async (tx) => {
      await schedule(tx, 'before', { key: 'around' })
      await tx.query(`select jobs.schedule_action('note', '{"text": 5}', '{"key": "around", "in": "1h"}')`)
      await schedule(tx, 'after', { in: '2h' })
    })
    await pass(2 * HOUR)
    expect(texts()).toEqual(['before', 'after'])
    expect(await sql('select refusal from jobs.stored_call')).toEqual([
      { refusal: 'input: The input does not fit the schema of "note": input.text must be string.' },
    ])
    const { notifications } = await client.request('{ notifications { nodes { title } } }')
    expect(notifications.nodes).toEqual([{ title: 'A committed call to schedule "note" was refused' }])

    await sql(`update jobs.stored_call set input = '{"text": "mended"}', refusal = null`)
    await pass(0)
    expect(texts()).toEqual(['before', 'after', 'mended'])
  })

  it('need the grant of the function, and no more', async () => {
    const role = `caller_${randomBytes(6).toString('hex')}`
    await sql(`create role ${role}; grant usage on schema jobs to ${role}`)
    onTestFinished(() => sql(`drop owned by ${role}; drop role ${role}`))
    const as = (work) => committed((tx) => tx.query(`set local role ${role}`).then(() => work(tx)))
    await expect(as((tx) => schedule(tx, 'no'))).rejects.toMatchObject({ code: 'FORBIDDEN' })
    await sql(`grant execute on function jobs.schedule_action, jobs.cancel_action to ${role}`)
    await as(async (tx) => {
      await tx.query('create temporary table stored_call (id int)')
      await schedule(tx, 'granted')
    })
    await pass(HOUR)
    expect(texts()).toEqual(['granted'])
  })

  it('throw on another database, with or without a Punctual of its own', async () => {
    const other = await freshDatabase()
    onTestFinished(other.drop)
    await expect(schedule(await begin(other.url), 'a')).rejects.toThrow(
      /has no schema "jobs", so it is another database/,
    )
    await administer(other.url, 'create schema jobs')
    await expect(schedule(await begin(other.url), 'a')).rejects.toThrow(/lacks Punctual's functions/)
    await (await createPunctual({ ...options(), databaseUrl: other.url })).stop()
    await expect(schedule(await begin(other.url), 'a')).rejects.toThrow(/database of another Punctual/)
    await expect(punctual.cancel('a', { tx: await begin(other.url) })).rejects.toThrow(/database of another Punctual/)
  })

  it("come before a direct call with their key, the client's too", async () => {
    await app.storedCalls.stop()
    await committed((tx) => schedule(tx, 'stored', { key: 'replaced' }))
    await schedule(undefined, 'direct', { key: 'replaced' })
    for (const face of [punctual, client]) {
      await committed((tx) => schedule(tx, 'stored', { key: 'cancelled' }))
      expect(await face.cancel('cancelled')).toBe(true)
    }
    await pass(HOUR)
    expect(texts()).toEqual(['direct'])
  })

  it('that were made in time keep what came due during an outage from running', async () => {
    for (const key of ['cancelled', 'put off', 'left']) await schedule(undefined, key, { key })
    await punctual.stop()
    const later = new Date(clock.now() + 3 * HOUR).toISOString()
    await sql(`select jobs.cancel_action('cancelled'),
      jobs.schedule_action('note', '{"text": "put off until later"}', '{"key": "put off", "at": "${later}"}')`)
    clock.advance(2 * HOUR)
    await start()
    await pass(HOUR)
    expect(texts()).toEqual(['left', 'put off until later'])
  })

  it('edit in place, though a one-off with their key came due at another node', async () => {
    await client.request('mutation { saveProjectNode(input: { path: "/projects/other" }) { userErrors { message } } }')
    await schedule(undefined, 'elsewhere', { key: 'twin', nodePath: '/projects/other' })
    await schedule(undefined, 'before', { key: 'twin', in: '5h' })
    const twins = () => sql("select id, deleted_at from jobs.activity where key = 'twin' and node_path like '%default'")
    const before = await twins()
    await punctual.stop()
    const at = new Date(clock.now() + 3 * HOUR).toISOString()
    await sql(`select jobs.schedule_action('note', '{"text": "after"}', '{"key": "twin", "at": "${at}"}')`)
    clock.advance(2 * HOUR)
    await start()
    expect(await twins()).toEqual(before)
    await pass(HOUR)
    expect(texts()).toEqual(['elsewhere', 'after'])
  })

  it('outlive the start of a server that lacks their action', async () => {
    await punctual.stop()
    const at = new Date(clock.now() + HOUR).toISOString()
    await sql(`select jobs.schedule_action('note', '{"text": "waited"}', '{"at": "${at}"}')`)
    const other = await openPunctual({ ...options(), actions: [], logLevel: 'error' }, {}, { clock })
    await other.punctual.stop()
    await start()
    await pass(HOUR)
    expect(texts()).toEqual(['waited'])
  })
})
