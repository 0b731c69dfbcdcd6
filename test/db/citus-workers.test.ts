// Citus reports the loss of a worker in several ways, by when it notices. None is a fault of the statement.
import { describe, expect, it } from 'vitest'
import { isDatabaseAway } from '../../src/db/database.js'
import { onCitus, workers } from '../support/citus.js'
import { administer } from '../support/database.js'
import { failureOf, open, place } from './open.js'

const INSERT = 'insert into note select generate_series(1, 100)'

async function distributed() {
  const fresh = await place()
  const db = await open(fresh)
  await db.query("create table note (id int); select create_distributed_table('note', 'id')")
  const loseWorker = () =>
    administer(
      Object.assign(new URL(fresh.url), { host: workers[0] }).href,
      `select pg_terminate_backend(pid, 5000) from pg_stat_activity
       where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`,
    )
  return { db, loseWorker }
}

describe.runIf(onCitus)('a transaction that loses a Citus worker says to try again, and keeps nothing', () => {
  it.each([
    ['before its first write', ['select from note where false', 'lose', INSERT]],
    ['between two writes', [INSERT, 'lose', INSERT]],
    ['before a savepoint', [INSERT, 'lose', 'savepoint next']],
    ['before a read', [INSERT, 'lose', 'select count(*) from note']],
    ['before its commit', [INSERT, 'lose']],
  ])('%s', async (_when, steps) => {
    const { db, loseWorker } = await distributed()
    const error = await failureOf(
      db.transaction(async (tx) => {
        for (const step of steps) await (step === 'lose' ? loseWorker() : tx.query(step))
      }),
    )
    expect(isDatabaseAway(error)).toBe(true)
    expect(await db.query('select from note')).toEqual([])
  })
})

it.runIf(onCitus)("does not retry a worker's own internal error", async () => {
  const { db } = await distributed()
  await db.query(INSERT)
  const error = await failureOf(db.query('select pg_describe_object(id, id, 0) from note'))
  expect(error).toMatchObject({ code: 'XX000', routine: 'ReportResultError' })
  expect(isDatabaseAway(error)).toBe(false)
})
