import { join } from 'node:path'
import pg from 'pg'
import { describe, expect, it, onTestFinished } from 'vitest'
import { migrations } from '../../migrations/index.js'
import { backup, restore } from '../../src/db/backup/backup.js'
import { openDatabase } from '../../src/db/database.js'
import { administer, freshEmbedded, postgresUrl } from '../support/database.js'
import { call, startScheduler } from '../support/scheduler.js'
import { asNewerVersion, asVersion, inTransaction, resumable } from './later-migrations.js'
import { connect, emptyFolder, log, open, place } from './open.js'
import { pgbouncer, pooled } from './pooled.js'

const NEWER = /comes from a newer version.*9000-later.*Upgrade/
const addColumn = (isBreaking = false) =>
  inTransaction('9000-later', 'alter table activity add remark text', isBreaking)
const buildIndex = (migration) => migration.createIndexConcurrently('meter_value', 'meter (value)')
const addIndex = resumable('9000-later', buildIndex)
const INDEX = "select indisvalid as valid from pg_index where indexrelid = to_regclass('meter_value')"
const addLease = (length: string) => `insert into server values (gen_random_uuid(), now() + interval '${length}', '[]')`

const upgrade = (database, later, onProgress?) =>
  asNewerVersion(later, async () => {
    const db = await openDatabase({ ...database, serverId: 'newer', log, migrationListener: { onProgress } })
    await db.close()
  })

async function migrated(make?) {
  const database = await place(make)
  await (await connect(database)).close()
  return database
}

async function expectToFire(server) {
  const { id } = await server.create({ schedule: { cron: '0 0 1 1 *' }, target: call('ok') })
  await server.runNow(id)
  await server.idle()
  expect(await server.runs(id)).toMatchObject([{ status: 'SUCCEEDED' }])
}

async function openTransaction({ url }, statement: string) {
  const client = new pg.Client(url).on('error', () => {})
  await client.connect()
  onTestFinished(() => client.end())
  await client.query(`begin; ${statement}`)
  return () => client.query('commit')
}

describe('a migration that is not breaking', () => {
  it('lets an older server start, but not back up', async () => {
    const database = await place()
    await upgrade(database, addColumn())
    const server = await startScheduler({ database })
    await expectToFire(server)
    await expect(backup(server.app.db, join(await emptyFolder(), 'backup'))).rejects.toThrow(NEWER)
  })

  it.runIf(postgresUrl)('gives way while a table is in long use, so that a live server goes on', async () => {
    const database = await place()
    const server = await startScheduler({ database })
    const commit = await openTransaction(database, 'select from activity')
    const progress = []
    const upgrading = upgrade(database, addColumn(), (text) => progress.push(text))
    await expect.poll(() => progress.join(), { timeout: 20_000 }).toContain('waiting for a long transaction')
    await expectToFire(server)
    await commit()
    await upgrading
    await expectToFire(server)
    expect(await server.app.db.query('select remark from activity')).toEqual([{ remark: null }, { remark: null }])
  })
})

describe('a breaking migration', () => {
  it('keeps older servers away from the moment that it begins, and goes on after a failure', async () => {
    const database = await migrated()
    const failing = resumable('9000-later', (migration) => migration.execute('select 1 / 0'), true)
    await expect(upgrade(database, failing)).rejects.toThrow('division by zero')
    await expect(connect(database)).rejects.toThrow(NEWER)
    await upgrade(database, { ...addIndex, isBreaking: true })
    await expect(connect(database)).rejects.toThrow(NEWER)
  })

  it('takes no heed of a lease in the embedded database', async () => {
    const database = await place(freshEmbedded)
    const db = await connect(database)
    await db.query(addLease('1 day'))
    await db.close()
    await upgrade(database, addColumn(true))
    await expect(connect(database)).rejects.toThrow(NEWER)
  })

  describe.runIf(postgresUrl)('on PostgreSQL', () => {
    it('gives the steps to take while an older server runs, and changes nothing', async () => {
      const database = await place()
      const server = await startScheduler({ database, settings: { lease: 4000 } })
      await expect(upgrade(database, addColumn(true))).rejects.toThrow(
        /^An older version.*9000-later.*Stop every older/,
      )
      await expectToFire(server)
      await open(database)
      await server.stop()
      await upgrade(database, addColumn(true))
    })

    it("waits for a dead server's lease to end, but not for a long one", async () => {
      const database = await migrated()
      await administer(database.url, addLease('1 hour'))
      await expect(upgrade(database, addColumn(true))).rejects.toThrow(/until its lease ends, in 3\d\d\d s/)
      await administer(database.url, "update server set lease_expires_at = now() + interval '1 s'")
      await upgrade(database, addColumn(true))
      expect(await administer(database.url, 'select from server where lease_expires_at > now()')).toEqual([])
    })

    it('keeps a server that opened the database just before it from taking a lease', async () => {
      const database = await migrated()
      const commit = await openTransaction(
        database,
        "lock server in share mode; insert into punctual_breaking_migration values ('9000-later')",
      )
      const starting = expect(startScheduler({ database })).rejects.toThrow(NEWER)
      const waiting = "select from pg_locks where relation = 'server'::regclass and not granted"
      await expect.poll(() => administer(database.url, waiting), { timeout: 20_000 }).not.toEqual([])
      await commit()
      await starting
    })
  })
})

describe('a migration outside a transaction', () => {
  const places = { directly: () => place(), ...(pgbouncer && { 'behind PgBouncer': pooled }) }

  it.runIf(postgresUrl).each(Object.keys(places))('is run once by servers that start together %s', async (way) => {
    const database = await places[way]()
    let runs = 0
    const counted = resumable('9000-later', (migration) => (runs++, buildIndex(migration)))
    const [db] = await asNewerVersion(counted, () => Promise.all(['a', 'b', 'c', 'd'].map((id) => open(database, id))))
    expect(runs).toBe(1)
    expect(await db.query(INDEX)).toEqual([{ valid: true }])
  })

  it.runIf(postgresUrl)('builds an index while others write and start, and anew if it was cut short', async () => {
    const database = await migrated()
    const commit = await openTransaction(database, "insert into meter values ('early', 1)")
    const cutShort = expect(upgrade(database, addIndex)).rejects.toThrow('Cannot set up')
    await expect.poll(() => administer(database.url, INDEX), { timeout: 20_000 }).toEqual([{ valid: false }])
    const db = await asVersion(migrations.slice(0, -1), () => open(database))
    await db.query("insert into meter values ('late', 2)")
    await db.query(
      'select pg_cancel_backend(pid) from pg_stat_progress_create_index where datname = current_database()',
    )
    await cutShort
    await commit()
    await upgrade(database, addIndex)
    expect(await db.query(INDEX)).toEqual([{ valid: true }])
  })

  it("is part of a restore's one transaction", async () => {
    const file = join(await emptyFolder(), 'backup')
    await backup(await open(await place()), file)
    await asNewerVersion(addIndex, async () => {
      const db = await open(await place())
      await restore(db, file)
      expect(await db.query(INDEX)).toEqual([{ valid: true }])
    })
  })
})
