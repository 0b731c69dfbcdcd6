import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { CommitUnknownError, type Database, isDatabaseAway } from '../../src/db/database.js'
import { Workflow } from '../../src/db/entities/config.js'
import { administer, postgresUrl } from '../support/database.js'
import { failureOf, open, place } from './open.js'
import { proxyTo } from './proxy.js'

const SOON = { timeout: 30_000 }

async function throughProxy() {
  const fresh = await place()
  const proxy = await proxyTo(fresh.url)
  const db = await open({ ...fresh, url: proxy.url })
  await db.query('create table note (id int primary key)')
  return { db, proxy, direct: (statement: string) => administer(fresh.url, statement) }
}

const fillPool = (db: Database) => Promise.all(Array.from({ length: 10 }, () => db.query('select pg_sleep(0.05)')))

it.each(['localhost:5432/db', 'mysql://u:hunter2@127.0.0.1/db', 'postgres://u:hun/ter2@127.0.0.1/db'])(
  'says that %s is no PostgreSQL URL, without quoting it',
  async (url) => {
    const error = await failureOf(open({ url, dataDir: '' }))
    expect(error.message).toMatch(/^DATABASE_URL is not a PostgreSQL URL/)
    expect(error.message).not.toContain('ter2')
  },
)

describe.runIf(postgresUrl)('opening PostgreSQL', () => {
  it('says in one line, without the password, that it cannot', async () => {
    const url = new URL(postgresUrl)
    url.password ||= 'hunter2'
    url.pathname = 'punctual_test_absent'
    const { message } = await failureOf(open({ url: url.href, dataDir: '' }))
    expect(message).toMatch(/^Cannot connect to PostgreSQL at [^\n]*"punctual_test_absent" does not exist[^\n]*$/)
    expect(message).not.toContain(`:${url.password}@`)
  })

  it("sets aside a URL's query_timeout, which would drop a connection after its query had ended", async () => {
    const fresh = await place()
    const url = new URL(fresh.url)
    url.searchParams.set('query_timeout', '1')
    const db = await open({ ...fresh, url: url.href })
    expect(await db.query('select 1 as n from pg_sleep(0.02)')).toEqual([{ n: 1 }])
  })

  it('refuses a version below 15', async () => {
    const fresh = await place()
    // Found before the built-in function, so that this database says that it is older than it is.
    await administer(
      fresh.url,
      `create function current_setting(name text) returns text
         return case name when 'server_version_num' then '140011' else pg_catalog.current_setting(name) end;
       alter database ${new URL(fresh.url).pathname.slice(1)} set search_path = public, pg_catalog`,
    )
    await expect(open(fresh)).rejects.toThrow('is version 14, and Punctual needs 15 or later')
  })

  it("overrides a database's defaults that would lose commits or results, or misread instants", async () => {
    const fresh = await place()
    const defaults = [
      'synchronous_commit = off',
      `datestyle = 'German'`,
      `timezone = 'Asia/Kathmandu'`,
      `default_transaction_isolation = 'serializable'`,
      `statement_timeout = '20s'`,
      `lock_timeout = '20s'`,
    ]
    const name = new URL(fresh.url).pathname.slice(1)
    await administer(fresh.url, defaults.map((setting) => `alter database ${name} set ${setting}`).join(';'))
    const db = await open(fresh)
    const read = `select current_setting('synchronous_commit') as sync, to_timestamp(1) as at,
                         current_setting('transaction_isolation') as isolation,
                         array[current_setting('statement_timeout'), current_setting('lock_timeout')] as timeouts`
    const expected = [{ sync: 'on', at: 1000, isolation: 'read committed', timeouts: ['0', '0'] }]
    expect(await db.transaction((tx) => tx.query(read))).toEqual(expected)
    expect(await db.query(read)).toEqual(expected)
  })
})

describe.runIf(postgresUrl)('a connection to PostgreSQL', () => {
  it('carries a transaction of a statement and a last one in two writes', async () => {
    const { db, proxy } = await throughProxy()
    const writes = []
    proxy.sends.on('send', (bytes) => writes.push(String(bytes)))
    await db.transaction(async (tx) => {
      await tx.query({ name: 'add', text: 'insert into note values ($1)' }, [1])
      await tx.commit({ text: 'insert into note values (2)' })
    })
    expect(writes).toEqual([expect.stringMatching(/begin.*insert/s), expect.stringMatching(/insert.*commit/s)])
  })

  it('that is cut after COMMIT makes the outcome unknown, and the work is not run again', async () => {
    const { db, proxy, direct } = await throughProxy()
    void proxy.atNext(/\bcommit\0/, (link) => (link.atReply = () => link.cut()), SOON.timeout)
    const error = await failureOf(db.transaction((tx) => tx.query('insert into note values (1)')))
    expect(error).toBeInstanceOf(CommitUnknownError)
    expect(isDatabaseAway(error)).toBe(true)
    expect(await direct('select id from note')).toEqual([{ id: 1 }])
  })

  it('that is cut before COMMIT fails the transaction for certain', async () => {
    const { db, proxy, direct } = await throughProxy()
    const error = await failureOf(
      db.transaction(async (tx) => {
        await tx.query('insert into note values (1)')
        proxy.cutAll()
        await tx.query('select 1').catch(() => {})
      }),
    )
    expect(isDatabaseAway(error)).toBe(true)
    expect(error).not.toBeInstanceOf(CommitUnknownError)
    expect(await direct('select id from note')).toEqual([])
  })

  it('is made again once the database is back, and until then every caller is told that it is away', async () => {
    const { db, proxy } = await throughProxy()
    await fillPool(db)
    expect(db.poolStats()).toEqual({ used: 0, free: 10, waiting: 0 })
    const admit = proxy.refuse()
    proxy.cutAll()
    const calls = [db.query('select 1'), db.em.count(Workflow), db.transaction((tx) => tx.em.count(Workflow))]
    expect((await Promise.all(calls.map(failureOf))).map(isDatabaseAway)).toEqual([true, true, true])
    await expect.poll(() => db.poolStats(), SOON).toEqual({ used: 0, free: 0, waiting: 0 })
    admit()
    await fillPool(db)
  })

  it("can be found by its server's id and terminated", async () => {
    const { db, direct } = await throughProxy()
    const work = db.transaction(async (tx) => {
      await tx.query('insert into note values (1)')
      const reaped = await direct(
        `select pg_terminate_backend(pid, 20000) as gone from pg_stat_activity
         where datname = current_database() and application_name = 'punctual:test' and xact_start is not null`,
      )
      expect(reaped).toEqual([{ gone: true }])
      await tx.query('select 1')
    })
    expect(isDatabaseAway(await failureOf(work))).toBe(true)
    expect(await db.query('select id from note')).toEqual([])
  })

  it('that hangs ends in an error, frees its locks, and takes the idle ones with it', async () => {
    const { db, proxy } = await throughProxy()
    await fillPool(db)
    const work = db.transaction(async (tx) => {
      await tx.query('insert into note values (1)')
      proxy.hangAll()
    })
    expect(await failureOf(work)).toBeInstanceOf(CommitUnknownError)
    expect(await db.query(`set local lock_timeout = '15s'; insert into note values (1) returning id`)).toEqual([
      { id: 1 },
    ])
  })

  it.each(['goes on', 'stops'])('that is lost unheard has its locks freed, if the server %s', async (server) => {
    const { db, proxy, direct } = await throughProxy()
    let link
    let admit
    proxy.sends.on('send', (_bytes, sentOn) => (link = sentOn))
    const work = db.transaction(async (tx) => {
      await tx.query('insert into note values (1)')
      admit = proxy.refuse()
      link.cutNearSide()
      await tx.query('select 1')
    })
    expect(isDatabaseAway(await failureOf(work))).toBe(true)
    await sleep(50)
    admit()
    if (server === 'stops') await db.close()
    await direct(`set lock_timeout = '15s'; insert into note values (1)`)
  })

  it('that has become read-only, as after a failover, is given up for a new one', async () => {
    const { db } = await throughProxy()
    await db.query('set default_transaction_read_only = on')
    expect(isDatabaseAway(await failureOf(db.query('insert into note values (1)')))).toBe(true)
    expect(await db.query('insert into note values (1) returning id')).toEqual([{ id: 1 }])
  })

  it('whose prepared statement a migration has made stale is given up for a new one', async () => {
    const { db, direct } = await throughProxy()
    const read = () => db.query({ name: 'read', text: 'select id from note' })
    await read()
    await direct('alter table note alter id type bigint; insert into note values (1)')
    expect(isDatabaseAway(await failureOf(read()))).toBe(true)
    expect(await read()).toEqual([{ id: 1 }])
  })

  it('whose statement an operator cancels says to try again, and not that the statement is at fault', async () => {
    const { db } = await throughProxy()
    const error = await failureOf(db.query('select pg_cancel_backend(pg_backend_pid()), pg_sleep(20)'))
    expect([isDatabaseAway(error), error.message]).toEqual([true, expect.stringContaining('canceling statement')])
  })

  it('that hangs ends in an error even when new ones hang too', async () => {
    const { db, proxy } = await throughProxy()
    proxy.partition()
    const errors = await Promise.all([db.query('select 1'), db.query('select 2')].map(failureOf))
    expect(errors.map(isDatabaseAway)).toEqual([true, true])
  })

  it('is not taken to hang while the database is at work on a slow statement', async () => {
    const { db } = await throughProxy()
    expect(await db.query('select 1 as n from pg_sleep(6.5)')).toEqual([{ n: 1 }])
  })

  it.each(['cutAll', 'hangAll'] as const)('that listens hears again after %s', async (fault) => {
    const { db, proxy, direct } = await throughProxy()
    const heard = []
    await db.listen('Wake up', (payload) => heard.push(payload))
    await direct(`notify "Wake up", 'before'; notify other, 'not for it'`)
    await expect.poll(() => heard, SOON).toEqual(['before'])
    proxy[fault]()
    const notifyAndLook = () => direct(`notify "Wake up", 'after'`).then(() => heard)
    await expect.poll(notifyAndLook, { ...SOON, interval: 250 }).toContain('after')
  })
})
