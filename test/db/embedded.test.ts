import { chmod, readdir, rename, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { isDatabaseAway } from '../../src/db/database.js'
import { lockFolder } from '../../src/db/embedded/folder-lock.js'
import { freshEmbedded, migratedDatabase, postgresUrl } from '../support/database.js'
import { emptyFolder, failureOf, open, place } from './open.js'

const SOON = { timeout: 40_000, interval: 200 }

describe.skipIf(postgresUrl)('the embedded database', () => {
  it('keeps its folder private, and to itself until it closes', async () => {
    const fresh = await place(migratedDatabase)
    await chmod(fresh.dataDir, 0o755)
    const first = await open(fresh)
    expect((await stat(fresh.dataDir)).mode & 0o777).toBe(0o700)
    await expect(open(fresh)).rejects.toThrow('Another server holds the data folder')
    await first.close()
    expect(isDatabaseAway(await failureOf(first.query('select 1')))).toBe(true)
    expect((await open(fresh)).kind).toBe('embedded')
  })

  it.each(['short', 'long'.repeat(40)])('gives a folder named %s to one of many that want it', async (name) => {
    const folder = join(await emptyFolder(), name)
    const outcomes = await Promise.allSettled(Array.from({ length: 4 }, () => lockFolder(folder)))
    const winners = outcomes.filter((outcome) => outcome.status === 'fulfilled')
    expect(winners).toHaveLength(1)
    await winners[0].value()
    expect(await readdir(join(folder, 'lock'))).toEqual([])
  })

  it('says in one line why a folder cannot be used, and leaves a damaged one as it is', async () => {
    const fresh = await place(migratedDatabase)
    const control = join(fresh.dataDir, 'database/global/pg_control')
    await expect(open({ dataDir: join(control, 'below') })).rejects.toThrow(/^Cannot open.*not a directory[^\n]*$/)
    await writeFile(control, Buffer.alloc(8192))
    await expect(open(fresh)).rejects.toThrow(/^Cannot open the embedded database in .*incompatible[^\n]*$/)
  })

  it("opens after a crash in the middle of writing PostgreSQL's lock file", async () => {
    const fresh = await place(migratedDatabase)
    await writeFile(join(fresh.dataDir, 'database/postmaster.pid'), '')
    expect(await (await open(fresh)).query('select 1 as n')).toEqual([{ n: 1 }])
  })

  it('starts again by itself after a crash, with what was committed', async () => {
    const fresh = await place(migratedDatabase)
    const db = await open(fresh)
    await db.query('create table kept as select 1 as n')
    // PostgreSQL panics when it cannot write its log, and this transaction needs a new file of it.
    const log = join(fresh.dataDir, 'database/pg_wal')
    const crash = db.transaction(async (tx) => {
      await rename(log, `${log}.away`)
      await tx.query('insert into kept values (2); select pg_switch_wal(); insert into kept values (3)')
    })
    expect(isDatabaseAway(await failureOf(crash))).toBe(true)
    await expect(db.query('select 1')).rejects.toThrow(/No connection to the database.*pg_wal/)
    await rename(`${log}.away`, log)
    await expect.poll(() => db.query('select n from kept'), SOON).toEqual([{ n: 1 }])
  })

  it('analyses a table after a bulk load, vacuums it after a bulk delete, and trims its log', async () => {
    const db = await open(await place(migratedDatabase))
    const [{ start }] = await db.query('select pg_current_wal_insert_lsn()::text as start')
    await db.query(`create table bulk as select n, repeat('x', 1000) as padding from generate_series(1, 70000) n`)
    const statistics = `select from pg_stats where tablename = 'bulk'`
    await expect.poll(() => db.query(statistics), SOON).toHaveLength(2)
    const checkpointed = `select from pg_control_checkpoint() where redo_lsn - $1::pg_lsn > 64e6`
    await expect.poll(() => db.query(checkpointed, [start]), SOON).toHaveLength(1)
    await db.query('delete from bulk')
    await expect.poll(() => db.query(`select pg_relation_size('bulk') as size`), SOON).toEqual([{ size: 0 }])
  })
})

it("says how to carry over a folder of another PostgreSQL's major version", async () => {
  const fresh = await place(freshEmbedded)
  await writeFile(join(fresh.dataDir, 'database/PG_VERSION'), '16\n')
  await expect(open(fresh)).rejects.toThrow(/written by PostgreSQL 16.*"punctual backup FILE".*"punctual restore FILE"/)
})
