import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { freePort } from '../../bench/harness/free-port.mjs'
import { clientOf } from './client.js'
import { type FreshDatabase, migratedDatabase } from './database.js'

export const BIN = join(import.meta.dirname, '../../dist/bundle/cli.js')
const ADMIN_TOKEN = 'the-admin-token-of-a-server-process'

type Environment = Record<string, string | undefined>

/** The built `punctual serve`, with no settings but the given ones. */
export function spawnServe(env: Environment, cwd?: string) {
  const child = spawn(process.execPath, [BIN, 'serve'], { cwd, env: { PATH: process.env.PATH, ...env } })
  const output = { stdout: '', stderr: '' }
  child.stderr.on('data', (text) => (output.stderr += text))
  child.stdout.on('data', (text) => (output.stdout += text))
  const killChild = () => child.kill('SIGKILL')
  process.on('exit', killChild)
  /** Resolves to the exit code, which is null after a kill. */
  const exited = once(child, 'exit').then(async ([code]): Promise<number | null> => {
    process.off('exit', killChild)
    // After a kill, a command that it started may still hold the pipes.
    if (code !== null && !child.stderr.closed) await once(child.stderr, 'close')
    return code
  })
  /** Resolves to its URL. */
  const serving = new Promise<string>((resolve, reject) => {
    child.stdout.on('data', () => {
      const url = /serving at (\S+),/.exec(output.stdout)?.[1]
      if (url) resolve(url)
    })
    exited.then((code) => reject(new Error(`The server exited with ${code}: ${output.stderr}`)))
  })
  serving.catch(() => {})
  return { child, output, exited, serving }
}

export interface ServerProcessOptions {
  /** Variables, such as PUNCTUAL_LEASE or PUNCTUAL_CONFIG. */
  env?: Environment
  /** Another server's, or one from freshDatabase(). It is left for its maker to drop. */
  database?: FreshDatabase
}

/** A real server process on the real clock. It keeps its database and its port when it is started again. */
export async function startServerProcess(options: ServerProcessOptions = {}) {
  const database = options.database ?? (await migratedDatabase())
  const env = {
    PORT: String(await freePort()),
    DATABASE_URL: database.url,
    PUNCTUAL_DATA_DIR: database.dataDir,
    PUNCTUAL_ADMIN_TOKEN: ADMIN_TOKEN,
    ...options.env,
  }
  const drop = () => (options.database ? undefined : database.drop())
  let current = spawnServe(env, database.dataDir)
  const url = await current.serving.catch(async (error) => {
    await drop()
    throw error
  })
  const token = env.PUNCTUAL_ADMIN_TOKEN ?? /#token=(\S+)/.exec(current.output.stdout)![1]
  const { closeSockets, ...client } = clientOf(url, token)

  const end = (signal: NodeJS.Signals) => {
    current.child.kill(signal)
    return current.exited
  }
  return {
    url,
    token,
    database,
    ...client,
    /** What the latest process has printed. */
    output: () => current.output,
    /** For SIGSTOP and SIGCONT. */
    signal: (signal: NodeJS.Signals) => current.child.kill(signal),
    exited: () => current.exited,
    kill: () => end('SIGKILL'),
    /** SIGTERM. Resolves to the exit code. */
    stop: () => end('SIGTERM'),
    /** Kills it first, if it still runs. */
    async restart(moreEnv: Environment = {}) {
      await end('SIGKILL')
      current = spawnServe(Object.assign(env, moreEnv), database.dataDir)
      await current.serving
    },
    async close() {
      await closeSockets()
      await end('SIGKILL')
      await drop()
    },
  }
}

export type ServerProcess = Awaited<ReturnType<typeof startServerProcess>>
