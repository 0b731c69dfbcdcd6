import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { backup, restore } from '../../src/db/backup/backup.js'
import { isDatabaseAway } from '../../src/db/database.js'
import { ProjectNode } from '../../src/db/entities/config.js'
import { administer, postgresUrl } from '../support/database.js'
import { emptyFolder, failureOf, open } from './open.js'
import { pgbouncer, pooled } from './pooled.js'
import { proxyTo } from './proxy.js'

describe.runIf(postgresUrl && pgbouncer)('behind PgBouncer in transaction mode', () => {
  it('servers start together, and each transaction has its statements, settings and name', async () => {
    const behind = await pooled()
    const ids = ['a', 'b', 'c']
    const servers = await Promise.all(ids.map((id) => open(behind, id)))
    const look = {
      name: 'look',
      text: `select $1::int as n, current_setting('jit') as jit, application_name as name
             from pg_stat_activity where pid = pg_backend_pid()`,
    }
    const rounds = Array.from({ length: 60 }, async (_, n) => {
      const db = servers[n % 3]
      const expected = [{ n, jit: 'off', name: `punctual:${ids[n % 3]}` }]
      expect(await db.query(look, [n])).toEqual(expected)
      await db.transaction(async (tx) => {
        expect(await tx.query(look, [n])).toEqual(expected)
        expect(await tx.em.count(ProjectNode)).toBe(1)
        expect(await tx.commit({ text: 'select 1 as one' })).toEqual([{ one: 1 }])
      })
    })
    await Promise.all(rounds)
  })

  it('no setting or LISTEN is left on a session that others go on to use', async () => {
    const behind = await pooled()
    const session = `select current_setting('idle_in_transaction_session_timeout') as timeout,
                            (select count(*) from pg_listening_channels()) as channels`
    const before = await administer(behind.url, session)
    const db = await open(behind)
    await db.listen('wake', () => {})
    expect(await db.em.count(ProjectNode)).toBe(1)
    for (let n = 0; n < 4; n++) expect(await administer(behind.url, session)).toEqual(before)
  })

  it('a slow statement is waited for, and a connection that hangs is not', async () => {
    const behind = await pooled()
    const proxy = await proxyTo(behind.url)
    const [patient, cutOff] = [await open(behind, 'a'), await open({ ...behind, url: proxy.url }, 'b')]
    proxy.hangAll()
    const [rows, error] = await Promise.all([
      patient.query('select 1 as n from pg_sleep(6.5)'),
      failureOf(cutOff.query('select 1')),
    ])
    expect(rows).toEqual([{ n: 1 }])
    expect(isDatabaseAway(error)).toBe(true)
  })

  it('a backup is made and restored', async () => {
    const [source, target] = [await open(await pooled()), await open(await pooled())]
    const file = join(await emptyFolder(), 'backup')
    await source.query(`update project_node set name = 'moved'`)
    await backup(source, file)
    await restore(target, file)
    expect(await target.query('select name from project_node')).toEqual([{ name: 'moved' }])
  })
})
