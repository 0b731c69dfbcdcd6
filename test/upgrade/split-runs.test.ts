import pg from 'pg'
import { expect, it, onTestFinished } from 'vitest'
import { openDatabase } from '../../src/db/database.js'
import { terminal } from '../cli/punctual.js'
import { log, open } from '../db/open.js'
import { administer, postgresUrl } from '../support/database.js'
import { filesOf } from './fixtures.js'
import { unmigrated } from './unmigrated.js'

const BACKUP = filesOf('0.1.0').backup

/** In place of the backup's. Every hundredth is active, every thousandth a notice, and each tenth has two chunks of log. */
const runs = (count: number, output = 'null') => `truncate run, log_chunk;
  insert into run (id, activity_id, revision, node_path, step_id, cause, status, scheduled_at, occurrence_count, fired_at,
    finished_at, attempt, output, lane, gate, claim, version)
  select lpad(to_hex(n), 32, '0')::uuid, md5(n::text)::uuid, 1, '/', case when n % 1000 < 2 then '@notify' end, 'MANUAL',
    case when n % 100 = 0 then 'QUEUED' else 'FAILED' end, now(), 1, now(), case when n % 100 > 0 then now() end, n, ${output},
    'its queue', 'its limiter', 7, 1
  from generate_series(1, ${count}) n;
  insert into log_chunk select id, generate_series(1, 2), '[]' from run where attempt % 10 = 0`

async function expectSplit(db) {
  const [found] = await db.query(`select
    (select count(distinct id) from run_history) as ended,
    (select count(*) from active_run where (queue, limiter, fencing_token) = ('its queue', 'its limiter', 7)) as active,
    (select count(*) from run_history) + (select count(*) from active_run) as runs,
    (select count(*) from run_history where cause = 'NOTICE' and step_id is null)
      + (select count(*) from active_run where cause = 'NOTICE' and step_id is null) as notices,
    (select count(*) from run_log) as chunks,
    (select count(*) from pg_tables where tablename ~ 'split') as leftovers`)
  expect(found).toEqual({ ended: 44_550, active: 450, runs: 45_000, notices: 90, chunks: 9000, leftovers: 0 })
}

const migrateWith = (database, onProgress) =>
  openDatabase({ ...database, serverId: 'test', log, migrationListener: { onProgress } }).then((db) => db.close())

it('moves every run and log once, however often it is interrupted', async () => {
  const database = await unmigrated(BACKUP, runs(45_000))
  const progress = []
  const interrupt = (text) => {
    if (/index (?!14 )/.test(text) || progress.includes(text)) return
    progress.push(text)
    throw new Error('Interrupted')
  }
  for (let tries = 0; tries < 5; tries++) await expect(migrateWith(database, interrupt)).rejects.toThrow('Interrupted')
  expect(progress.map((text) => text.replace('Migration 0003-split-runs: ', ''))).toEqual([
    'copied 20,000 of 45,000 runs',
    'copied 40,000 of 45,000 runs',
    'copied 45,000 of 45,000 runs',
    'copied 9,000 of 9,000 chunks of logs',
    expect.stringMatching(/^building index 14 of/),
  ])
  await expectSplit(await open(database))
})

it('copies fewer runs at a time when they are large', async () => {
  const uncompressed = 'alter table run alter output set storage external'
  const database = await unmigrated(BACKUP, `${uncompressed}; ${runs(20, "to_json(repeat('x', 1024 * 1024))")}`)
  const progress = []
  await migrateWith(database, (text) => progress.push(...(text.match(/\d+ of \d+ runs/) ?? [])))
  expect(progress).toEqual(['16 of 20 runs', '20 of 20 runs'])
})

it.runIf(postgresUrl)('goes on after kill -9 in the middle of a batch', async () => {
  const database = await unmigrated(BACKUP, runs(45_000))
  await expect(migrateWith(database, () => expect.unreachable('Interrupted'))).rejects.toThrow('Interrupted')
  // The second batch then stops with its active runs copied, and its ended ones not.
  const holder = new pg.Client(database.url).on('error', () => {})
  await holder.connect()
  onTestFinished(() => holder.end())
  await holder.query('begin; lock run_history')
  const { punctual, json } = await terminal(undefined, { DATABASE_URL: database.url })
  const killed = punctual('migrate')
  const waiting = "select from pg_locks where relation = 'run_history'::regclass and not granted"
  await expect.poll(() => administer(database.url, waiting), { timeout: 60_000 }).not.toEqual([])
  killed.kill('SIGKILL')
  await killed
  await holder.query('commit')

  expect((await json('migrate')).applied).toContain('0003-split-runs')
  expect((await punctual('migrate')).stdout).toBe('There is no migration to apply to PostgreSQL.')
  await expectSplit(await open(database))
})
