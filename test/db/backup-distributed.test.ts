// These hold on any database. On Citus they also read real shards, in no one snapshot.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { execaSync } from 'execa'
import { expect, it } from 'vitest'
import { backup, restore } from '../../src/db/backup/backup.js'
import { distributeHistory } from '../../src/db/postgres/citus.js'
import { archive } from '../../src/engine/maintenance/archiver.js'
import { freshEmbedded, migratedDatabase, postgresUrl } from '../support/database.js'
import { emptyFolder, log, open, place } from './open.js'

const idOf = (number) => `lpad(to_hex(${number}), 32, '0')::uuid`
const ACTIVITY = idOf('n % 7')

const addRuns = (from: number, to: number, status: string) =>
  `insert into active_run (id, activity_id, node_path, revision, cause, status, scheduled_at, fired_at, finished_at,
     occurrence_count, attempt, attempt_started_at, log_bytes, fencing_token, version)
   select ${idOf('n')}, ${ACTIVITY}, '/', 1, 'MANUAL', '${status}', now(), now(), ${status === 'RUNNING' ? 'null' : 'now()'},
     1, 2, now(), 10, 1, 1 from generate_series(${from}, ${to}) n`

const addDetails = (run: number, { attempt, endOffset }) =>
  `insert into past_attempt select ${idOf('n')}, ${attempt}, ${ACTIVITY}, now(), now(), '{}' from (values (${run})) run(n);
   insert into run_log (run_id, end_offset, activity_id, lines)
   select ${idOf('n')}, ${endOffset}, ${ACTIVITY}, '[]' from (values (${run})) run(n)`

const archiveOnce = (db) => archive({ db, clock: { now: () => 0 } })

/** 3,000 runs in the history, 100 that have ended and are not there yet, and one that runs. */
async function distributed() {
  const fresh = await place(migratedDatabase)
  const db = await open(fresh)
  await distributeHistory(db, log)
  await db.query('update archive_head set is_distributed = true')
  await db.query(addRuns(1, 3000, 'SUCCEEDED'))
  await archiveOnce(db)
  await db.query(`${addRuns(3001, 3100, 'SUCCEEDED')}; ${addRuns(3101, 3101, 'RUNNING')}`)
  for (const run of [1, 3001, 3101]) await db.query(addDetails(run, { attempt: 1, endOffset: 10 }))
  return { db, url: fresh.url, file: join(await emptyFolder(), 'backup') }
}

/** Archives the ended runs, but for the last commit. */
const COPY_ENDED = `insert into run_history (id, activity_id, revision, cause, status, scheduled_at, fired_at, finished_at,
    occurrence_count, attempt, archived_in)
  select id, activity_id, revision, cause, status, scheduled_at, fired_at, finished_at, occurrence_count, attempt, 2
  from active_run where finished_at is not null`

/** What a worker may hold, and the coordinator's snapshot knows nothing of. */
const LATER = `${addDetails(3101, { attempt: 2, endOffset: 20 })}; ${addDetails(4000, { attempt: 1, endOffset: 10 })}`

async function expectRestoredWhole(file: string, target) {
  const entries = String(gunzipSync(await readFile(file)))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  const ids = entries
    .filter(({ table }) => table === 'active_run' || table === 'run_history')
    .flatMap(({ rows, columns }) => rows.map((row) => row[columns.indexOf('id')]))
  expect([ids.length, new Set(ids).size]).toEqual([3101, 3101])

  await restore(target, file)
  expect(
    await target.query(`select is_distributed, pending,
      (select count(*) from run_history) as history, (select count(distinct id) from run_history) as different,
      array(select status from active_run) as active,
      array(select number from past_attempt) as attempts, array(select end_offset::int from run_log) as logs
      from archive_head`),
  ).toEqual([
    {
      is_distributed: false,
      pending: null,
      history: 3100,
      different: 3100,
      active: ['RUNNING'],
      attempts: [1, 1, 1],
      logs: [10, 10, 10],
    },
  ])
}

it('backs up each run once in the middle of a batch of the archiver, and restores an ordinary history', async () => {
  const { db, file } = await distributed()
  await db.query(
    'update archive_head set pending = (select json_agg(id) from active_run where finished_at is not null)',
  )
  await db.query(COPY_ENDED)
  await db.query(LATER)
  await backup(db, file)
  await expectRestoredWhole(file, await open(await place(freshEmbedded)))
})

it.runIf(postgresUrl)(
  'backs up each run once while a batch is archived, and restores into a database of its kind',
  async () => {
    const { db, url, file } = await distributed()
    const meanwhile = `${COPY_ENDED}; ${LATER};
    delete from active_run where finished_at is not null; update archive_head set archived_through = 2`
    const write = `const c = new (require('pg').Client)(process.argv[1])
    c.connect().then(() => c.query(process.argv[2])).then(() => c.end())`
    let written = false
    await backup(db, file, { onProgress: () => (written ||= !execaSync('node', ['-e', write, url, meanwhile]).failed) })
    expect(await db.query('select count(*) from run_history')).toEqual([{ count: 3100 }])

    const target = await open(await place(migratedDatabase))
    await distributeHistory(target, log)
    await expectRestoredWhole(file, target)
    await distributeHistory(target, log)
    expect(await target.query('select count(*) from run_history')).toEqual([{ count: 3100 }])
  },
)
