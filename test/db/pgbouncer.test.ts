import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { chmod, writeFile } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, it, onTestFinished } from 'vitest'
import { backup, restore } from '../../src/db/backup/backup.js'
import { isDatabaseAway } from '../../src/db/database.js'
import { ProjectNode } from '../../src/db/entities/config.js'
import { administer, postgresUrl } from '../support/database.js'
import { emptyFolder, failureOf, open, place } from './open.js'
import { proxyTo } from './proxy.js'

const pgbouncer = [...process.env.PATH.split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find(existsSync)

async function freePort() {
  const server = createServer()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}

/** A fresh database behind a PgBouncer in transaction mode that has two sessions to share out. */
async function pooled() {
  const fresh = await place()
  const url = new URL(fresh.url)
  const folder = await emptyFolder()
  const port = await freePort()
  const password = url.password && `password=${decodeURIComponent(url.password)}`
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    'default_pool_size = 2',
    'server_round_robin = 1',
  ]
  await writeFile(join(folder, 'pgbouncer.ini'), settings.join('\n'))
  // It refuses to run as root.
  const user = process.getuid() === 0 ? ['--user', 'nobody'] : []
  await chmod(folder, 0o755)
  const child = execa(pgbouncer, [...user, join(folder, 'pgbouncer.ini')], { reject: false })
  onTestFinished(async () => void (child.kill('SIGKILL'), await child))
  url.host = `127.0.0.1:${port}`
  await expect.poll(() => administer(url.href, 'select'), { timeout: 30_000 }).toHaveLength(1)
  return { url: url.href, dataDir: fresh.dataDir }
}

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
