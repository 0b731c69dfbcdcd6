import { randomBytes } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, it, onTestFinished } from 'vitest'
import { backup, restore } from '../../src/db/backup/backup.js'
import { terminal } from '../cli/punctual.js'
import { administer, freshDatabase, migratedDatabase, postgresUrl } from '../support/database.js'
import { filesOf } from '../upgrade/fixtures.js'
import { emptyFolder, open, place } from './open.js'

const RELEASED = filesOf('0.1.0').backup
const APPLICATION = `create table customer (id serial primary key, name text);
  create table invoice (customer int references customer);
  create view names as select name from customer;
  insert into customer (name) values ('Ada'); insert into invoice values (1)`

async function expectApplicationIntact(db) {
  expect(await db.query('select * from names')).toEqual([{ name: 'Ada' }])
  expect(await db.query('insert into customer default values returning id')).toEqual([{ id: 2 }])
  await expect(db.query('insert into invoice values (99)')).rejects.toMatchObject({ code: '23503' })
}

it('backs up nothing of an application in the same schema, and restores beside one', async () => {
  const file = join(await emptyFolder(), 'shared.dump')
  const [source, target] = [await open(await place(migratedDatabase)), await open(await place(migratedDatabase))]
  await source.query(`${APPLICATION}; insert into customer (name) values ('Grace'); insert into meter values ('m', 7)`)
  await backup(source, file)
  expect(String(gunzipSync(await readFile(file)))).not.toMatch(/customer|invoice/)

  await target.query(APPLICATION)
  await restore(target, file)
  expect(await target.query('select value from meter')).toEqual([{ value: 7 }])
  await expectApplicationIntact(target)
})

it("restores a file of 0.1.0 that holds an application's table, sequence and column, and names what it left out", async () => {
  const fresh = await place(migratedDatabase)
  const before = await open(fresh)
  await before.query(APPLICATION)
  await before.close()
  const { folder, punctual } = await terminal(undefined, { DATABASE_URL: fresh.url, PUNCTUAL_DATA_DIR: fresh.dataDir })
  const theirs = [
    { kind: 'rows', table: 'customer', columns: ['id', 'name'], rows: [['40', 'Grace']] },
    { kind: 'rows', table: 'gone', columns: [], rows: [[]] },
    { kind: 'rows', table: 'meter', columns: ['key', 'remark', 'value'], rows: [['m', 'theirs', '7']] },
    { kind: 'sequence', name: 'customer_id_seq', value: '40' },
    { kind: 'sequence', name: 'gone_id_seq', value: '1' },
  ]
  const text = gunzipSync(await readFile(RELEASED)) + theirs.map((entry) => `${JSON.stringify(entry)}\n`).join('')
  await writeFile(join(folder, 'old.dump'), gzipSync(text))

  const stderr = expect.stringContaining("Left out, as not Punctual's: customer, gone, meter.remark.")
  expect(await punctual('restore', 'old.dump')).toMatchObject({ exitCode: 0, stderr })
  const db = await open(fresh)
  expect(await db.query("select value from meter where key = 'm'")).toEqual([{ value: 7 }])
  expect(await db.query("select old_secret from app_user where username = 'mia'")).toEqual([{ old_secret: null }])
  await expectApplicationIntact(db)
})

it("never drops an application's view of Punctual's tables", async () => {
  const db = await open(await place(migratedDatabase))
  await db.query('create view failures as select id from run_history')
  await expect(restore(db, RELEASED)).rejects.toThrow(/A view or a foreign key.*create it again afterwards/)
  expect(await db.query('select from failures')).toEqual([])
})

it.runIf(postgresUrl)('restores as a user that may create tables and nothing else', async () => {
  const fresh = await freshDatabase()
  const role = `punctual_test_${randomBytes(8).toString('hex')}`
  onTestFinished(() => fresh.drop().then(async () => void (await administer(postgresUrl, `drop role ${role}`))))
  const url = Object.assign(new URL(fresh.url), { username: role, password: role })
  await administer(
    fresh.url,
    `create role ${role} login password '${role}'; grant create on schema public to ${role};
     revoke temporary on database ${url.pathname.slice(1)} from public`,
  )
  const db = await open({ ...fresh, url: url.href })
  await restore(db, RELEASED)
  expect(await db.query("select role from app_user where username = 'mia'")).toEqual([{ role: 'MEMBER' }])
})
