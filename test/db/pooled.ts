import { existsSync } from 'node:fs'
import { chmod, writeFile } from 'node:fs/promises'
import { delimiter, join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished } from 'vitest'
import { freePort } from '../../bench/harness/free-port.mjs'
import { administer } from '../support/database.js'
import { emptyFolder, place } from './open.js'

export const pgbouncer = [...process.env.PATH.split(delimiter), '/usr/sbin']
  .map((folder) => join(folder, 'pgbouncer'))
  .find(existsSync)

/** A fresh database behind a PgBouncer in transaction mode that has two sessions to share out. */
export async function pooled() {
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
