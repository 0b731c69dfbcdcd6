import { writeFileSync } from 'node:fs'
import { readdir, readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { EntitySchema } from '@mikro-orm/core'
import { execaSync } from 'execa'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { migrations } from '../../migrations/index.js'
import { backup, restore } from '../../src/db/backup/backup.js'
import type { Database } from '../../src/db/database.js'
import { entities } from '../../src/db/entities/index.js'
import { type FreshDatabase, freshEmbedded, postgresUrl, removeFolder, temporaryFolder } from '../support/database.js'
import { inTransaction } from './later-migrations.js'
import { connect, open, place } from './open.js'

// What a later schema might hold, so that backups are shown not to depend on today's.
const awkward = inTransaction(
  '9000-awkward',
  `create table "Odd one" (
     id bigint generated always as identity primary key, parent bigint references "Odd one", "te""xt" text, mood text,
     at timestamptz, document json, packed jsonb, bytes bytea, list text[], ratio float8, big numeric, flag boolean,
     doubled bigint generated always as (id * 2) stored, touched int not null default 0
   );
   create table a_child (odd bigint primary key references "Odd one");
   create or replace function touch() returns trigger language plpgsql as $$ begin new.touched = new.touched + 1; return new; end $$;
   create trigger touch before insert on "Odd one" for each row execute function touch()`,
)
const later = inTransaction('9001-later', `alter table a_child rename odd to odd_id; update "Odd one" set flag = true`)

async function contents(db: Database) {
  const tables = await db.query(
    `select quote_ident(tablename) as name from pg_tables where schemaname = 'public' and tablename not like 'punctual%migration'`,
  )
  const all = {}
  for (const { name } of tables) all[name] = (await db.query(`select t::text from ${name} t`)).map(({ t }) => t).sort()
  return all
}

let folder: string
let file: string
let origin: FreshDatabase
let source: Database
let rowCount: number

// The source is always embedded, so that on PostgreSQL these tests move a database from one kind to the other.
beforeAll(async () => {
  migrations.push(awkward)
  for (const [name, tableName] of Object.entries({ Odd: 'Odd one', Child: 'a_child' })) {
    entities.push(new EntitySchema({ name, tableName, properties: { id: { type: 'number', primary: true } } }))
  }
  folder = await temporaryFolder()
  file = join(folder, 'backup.gz')
  origin = await freshEmbedded()
  source = await connect(origin)
  await source.query(
    `insert into "Odd one" (parent, "te""xt", mood, at, document, packed, bytes, list, ratio, big, flag) values
       (2, $1, 'busy', '2027-01-03 12:00:00.123456Z', '{"z": 1,  "a": "\\u0000"}', '12345678901234567890.5', '\\x00ff', $2, 0.1::float8 + 0.2, 1e40, false),
       (1, repeat('wide', 300000), null, 'infinity', 'null', 'null', '', '{}', 'NaN', null, null)`,
    ['line\nbreak\r\u2028 \\ "\' 😀', ['a,b', null, 'NULL']],
  )
  await source.query(`insert into "Odd one" ("te""xt") select n from generate_series(1, 3000) n`)
  await source.query(`insert into a_child values (1), (3002); update project_node set name = 'renamed'`)
  rowCount = (await backup(source, file)).rows
})
afterAll(async () => {
  // Other files run in this process.
  migrations.pop()
  entities.splice(-2)
  await source?.close()
  await origin?.drop()
  await removeFolder(folder)
})

describe('a backup', () => {
  it('restores every value exactly, with sequences, keys and triggers in force, and can be made again', async () => {
    const target = await open(await place())
    const progress = []
    const expected = await contents(source)
    expect(await restore(target, file, { onProgress: (step) => progress.push(step) })).toEqual({
      rows: rowCount,
      leftOut: [],
    })
    expect(await contents(target)).toEqual(expected)
    expect(progress.at(-1).rows).toBe(Object.values(expected).flat().length)
    expect(await target.query('insert into "Odd one" default values returning id, touched')).toEqual([
      { id: 3003, touched: 1 },
    ])
    await expect(target.query('insert into a_child values (9999)')).rejects.toMatchObject({ code: '23503' })

    const back = await open(await place(freshEmbedded))
    await backup(target, join(folder, 'again.gz'))
    await restore(back, join(folder, 'again.gz'))
    expect(await contents(back)).toEqual(await contents(target))
  })

  it('is for its owner alone, and never replaces a file', async () => {
    expect((await stat(file)).mode & 0o777).toBe(0o600)
    await expect(backup(source, file)).rejects.toThrow('already exists')

    const raced = join(folder, 'raced')
    await expect(backup(source, raced, { onProgress: () => writeFileSync(raced, 'mine') })).rejects.toThrow('exists')
    expect(await readFile(raced, 'utf8')).toBe('mine')
  })

  it('leaves no file when it fails', async () => {
    const before = await readdir(folder)
    const onProgress = () => expect.unreachable('interrupted')
    await expect(backup(source, join(folder, 'failed.gz'), { onProgress })).rejects.toThrow('interrupted')
    await expect(backup(source, join(folder, 'nowhere/failed.gz'))).rejects.toThrow('Cannot write the backup')
    expect(await readdir(folder)).toEqual(before)
  })

  it.runIf(postgresUrl)('shows one instant, whatever is written while it runs', async () => {
    const { url, dataDir } = await place()
    const busy = await open({ url, dataDir })
    await restore(busy, file)
    const before = await contents(busy)
    const write = `const c = new (require('pg').Client)(process.argv[1]); c.connect()
      .then(() => c.query('delete from a_child; delete from project_node')).then(() => c.end())`
    let written = false
    const onProgress = () => (written ||= !execaSync('node', ['-e', write, url]).failed)
    await backup(busy, join(folder, 'instant.gz'), { onProgress })
    expect(await busy.query('select from a_child')).toEqual([])

    const target = await open(await place())
    await restore(target, join(folder, 'instant.gz'))
    expect(await contents(target)).toEqual(before)
  })

  it('from an older version is restored, and then migrated', async () => {
    migrations.push(later)
    onTestFinished(() => void migrations.pop())
    const fresh = await place()
    const target = await connect(fresh)
    await restore(target, file).finally(() => target.close())
    const reopened = await open(fresh)
    expect(await reopened.query('select odd_id from a_child order by 1')).toEqual([{ odd_id: 1 }, { odd_id: 3002 }])
    expect(await reopened.query('select count(*) from "Odd one" where flag')).toEqual([{ count: 3002 }])
  })

  it('from a newer version is refused', async () => {
    migrations.pop()
    onTestFinished(() => void migrations.push(awkward))
    await expect(restore(source, file)).rejects.toThrow(/backup comes from a newer version.*9000-awkward/)
  })
})

describe('a restore', () => {
  it('refuses a database that has rows', async () => {
    const target = await open(await place())
    await target.query('insert into "Odd one" default values')
    const before = await contents(target)
    await expect(restore(target, file)).rejects.toThrow(/not empty.*Odd one.* has data/)
    expect(await contents(target)).toEqual(before)
  })

  it('changes nothing when the file is cut short, damaged, missing or something else', async () => {
    const target = await open(await place())
    const before = await contents(target)
    const whole = await readFile(file)
    const wrongChecksum = Buffer.from(whole)
    wrongChecksum[whole.length - 6] ^= 1
    const bad = join(folder, 'bad.gz')
    const cut = [0, 20, whole.length >> 1, whole.length - 1].map((length) => whole.subarray(0, length))
    for (const bytes of [...cut, wrongChecksum, 'plain text', gzipSync('{"some":"json"}\n')]) {
      await writeFile(bad, bytes)
      await expect(restore(target, bad)).rejects.toThrow('is damaged, cut short, or not a file')
    }
    await expect(restore(target, join(folder, 'absent'))).rejects.toThrow(/Cannot read the backup.*no such file/)
    expect(await contents(target)).toEqual(before)
  })
})
