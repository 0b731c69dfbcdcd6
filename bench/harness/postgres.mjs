// A private PostgreSQL, with its defaults but for shared_buffers. It syncs each commit.
import { execFile, execFileSync, spawnSync } from 'node:child_process'
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import pg from 'pg'
import { freePort } from './free-port.mjs'
import { announcement, makeFolder, startProcess } from './processes.mjs'

const DEBIAN = '/usr/lib/postgresql'

function findPrograms() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : []
  const found = [
    spawnSync('pg_config', ['--bindir'], { encoding: 'utf8' }).stdout?.trim(),
    ...versions.map((version) => join(DEBIAN, version, 'bin')),
  ].find((folder) => folder && existsSync(join(folder, 'initdb')))
  if (!found) throw new Error("PostgreSQL's programs were not found. Install them: apt-get install postgresql")
  return found
}

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  if (process.getuid() !== 0) return {}
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']))
  return { uid: id('-u'), gid: id('-g') }
}

async function connect(connectionString) {
  const client = new pg.Client({ connectionString })
  await client.connect()
  // A lost connection also fails the next query, which is where it is reported.
  return client.on('error', () => {})
}

export async function startPostgres(moreSettings = []) {
  const programs = findPrograms()
  const user = unprivileged()
  function ownFolder() {
    const made = makeFolder('postgres')
    if (user.uid) chownSync(made, user.uid, user.gid)
    return made
  }
  let folder = ownFolder()
  const options = { ...user, cwd: folder }
  const initial = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync']
  execFileSync(join(programs, 'initdb'), initial, options)

  const port = await freePort()
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'shared_buffers=256MB', 'fsync=on']
  const urlOf = (name) => `postgres://postgres@127.0.0.1:${port}/${name}`
  async function serve(data, on) {
    const started = startProcess(
      join(programs, 'postgres'),
      ['-D', data, '-p', on, ...[...settings, ...moreSettings].flatMap((setting) => ['-c', setting])],
      { ...options, stdio: ['ignore', 'ignore', 'pipe'], lastSignal: 'SIGQUIT' },
    )
    await started.whileAlive(announcement(started.child.stderr, /ready to accept (read-only )?connections/))
    return started
  }
  async function copyData(...more) {
    const copy = ownFolder()
    const from = ['-d', urlOf('postgres'), '-D', copy, '--checkpoint=fast', '--no-sync', ...more]
    await promisify(execFile)(join(programs, 'pg_basebackup'), from, options)
    return copy
  }
  let server, admin, standby
  async function start() {
    server = await serve(folder, port)
    admin = await connect(urlOf('postgres'))
  }
  await start()
  let made = 0

  return {
    version: (await admin.query('show server_version')).rows[0].server_version,
    port,
    /** An immediate shutdown, which writes nothing more: the next `start` has to recover from the log. */
    crash: () => server.stop('SIGQUIT'),
    start,
    /** Makes a standby that hears of nothing from now on. Resolves to a way to crash the primary, and promote that on its port. */
    async replicate() {
      const replica = await copyData()
      writeFileSync(join(replica, 'standby.signal'), '')
      return async () => {
        await server.stop('SIGQUIT')
        folder = replica
        await start()
        await admin.query('select pg_promote()')
      }
    },
    /** From now on, each commit waits until a second server has flushed it too. */
    async addSynchronousStandby() {
      standby = await serve(await copyData('--write-recovery-conf'), await freePort())
      await admin.query("alter system set synchronous_standby_names = '*'")
      await admin.query('select pg_reload_conf()')
    },
    async freshDatabase() {
      const name = `bench_${++made}`
      await admin.query(`create database ${name}`)
      const client = await connect(urlOf(name))
      return {
        url: urlOf(name),
        client,
        /** The first column of the first row. */
        value: async (text, values) => (await client.query({ text, values, rowMode: 'array' })).rows[0]?.[0],
        /** Fresh statistics, and no checkpoint due while the clock runs. */
        async settle() {
          await client.query('vacuum analyze')
          await client.query('checkpoint')
        },
        async drop() {
          await client.end()
          await admin.query(`drop database ${name} with (force)`)
        },
      }
    },
    async stop() {
      await admin.end()
      await standby?.stop('SIGQUIT')
      await server.stop('SIGQUIT')
    },
  }
}
