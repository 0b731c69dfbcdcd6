import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { pino } from 'pino'
import { describe, expect, it, onTestFinished } from 'vitest'
import { backup, restore } from '../../src/db/backup/backup.js'
import { openDatabase } from '../../src/db/database.js'
import { onCitus } from '../support/citus.js'
import { administer, postgresUrl } from '../support/database.js'
import { call, HOUR, startScheduler } from '../support/scheduler.js'
import { place } from './open.js'
import { pgbouncer, pooled } from './pooled.js'

async function open({ url, dataDir }, schema?) {
  const db = await openDatabase({ url, dataDir, schema, serverId: 'test', log: pino({ enabled: false }) })
  onTestFinished(() => db.close())
  return db
}

/** Every table, index, sequence, function and type. Those of extensions belong to nobody. */
const contentsOf = async (url, schema) =>
  (
    await administer(
      url,
      `select relname::text as name from pg_class where relnamespace = '${schema}'::regnamespace and relname !~ '^citus_'
       union select proname from pg_proc p where pronamespace = '${schema}'::regnamespace
         and not exists (select from pg_depend where objid = p.oid and deptype = 'e') order by 1`,
    )
  ).map(({ name }) => name)

describe.runIf(postgresUrl)('PUNCTUAL_SCHEMA', () => {
  it("is named when an application's table has one of our names, and keeps the two apart", async () => {
    const database = await place()
    await administer(database.url, 'create table run_history (id int); create table run (id int)')
    await expect(open(database)).rejects.toThrow(/a table "run_history" that is not Punctual's.* Set PUNCTUAL_SCHEMA/)
    await administer(database.url, 'alter table run_history rename to own')
    await expect(open(database)).rejects.toThrow(/"run" that is not Punctual's.* Set PUNCTUAL_SCHEMA/)
    // Citus 13 does not quote a reserved word when it passes a REVOKE on.
    await open(database, onCitus ? 'jobs' : 'user')
    expect(await contentsOf(database.url, 'public')).toEqual(['own', 'run'])
    expect(await administer(database.url, "select similarity('a', 'a')")).toEqual([{ similarity: 1 }])
  })

  it('makes two schedulers of one database, and a backup moves one to a third schema', async () => {
    const database = await place()
    const [one, two] = await Promise.all(
      ['one', 'two'].map((schema) => startScheduler({ database, settings: { schema } })),
    )
    for (const [server, input] of [
      [one, 1],
      [two, 2],
    ])
      await server.create({ key: 'same', schedule: { every: '1h' }, target: call('ok', input) })
    await Promise.all([one.advance(HOUR), two.advance(HOUR)])
    expect([one, two].map(({ calls }) => [...new Set(calls.map(({ input }) => input))])).toEqual([[1], [2]])

    const file = join(database.dataDir, 'backup')
    await backup(one.app.db, file)
    const three = await open(database, 'three')
    await restore(three, file)
    expect(await three.query('select key from activity')).toEqual([{ key: 'same' }])
    expect(await contentsOf(database.url, 'public')).toEqual([])
    await open(database)
    for (const schema of ['one', 'three'])
      expect(await contentsOf(database.url, schema)).toEqual(await contentsOf(database.url, 'public'))
  })

  it.runIf(pgbouncer)('holds behind a pooler, for indexes that are built concurrently too', async () => {
    const database = await pooled()
    await open(database, 'jobs')
    expect(await contentsOf(database.url, 'public')).toEqual([])
    await open(database)
    expect(await contentsOf(database.url, 'jobs')).toEqual(await contentsOf(database.url, 'public'))
  })

  // The role would have to be made on the workers too.
  it.skipIf(onCitus)('names a schema that the user cannot make, and uses it once it is there', async () => {
    const role = `owner_${randomBytes(6).toString('hex')}`
    await administer(postgresUrl, `create role ${role} login password '${role}'`)
    onTestFinished(() => administer(postgresUrl, `drop role ${role}`))
    const database = await place()
    const asRole = { ...database, url: Object.assign(new URL(database.url), { username: role, password: role }).href }
    await expect(open(asRole, 'jobs')).rejects.toThrow(/The schema "jobs" is missing .* create schema "jobs"/)
    await administer(database.url, `create schema jobs authorization ${role}`)
    expect((await open(asRole, 'jobs')).schema).toBe('jobs')
  })
})
