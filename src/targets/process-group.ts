import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'
import { endGroup, GRACE_AFTER_SIGTERM, signalGroup, watchGroup } from './live-groups.js'
import type { StandardStreams } from './standard-streams.js'

/** Counted in turns of the event loop, so that a busy server still reads all that was written. */
const GRACE_FOR_PIPES = { turns: 100, ms: 10 }
const SERVER_SETTINGS = /^(PUNCTUAL_|PG[A-Z]+$|OTEL_.*HEADERS$|DATABASE_URL$)/

/** The server's environment without its own settings, among which are its secrets. */
export const inheritedEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !SERVER_SETTINGS.test(name)))

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
}

export interface ProcessGroup {
  stdout: Readable
  stderr: Readable
  /** Settles when the whole group is gone and its output is read. Rejects when the program could not be started. */
  ended: Promise<Exit>
  /** SIGTERM to the group, and SIGKILL if its leader outlasts the grace. */
  stop(): void
}

/**
 * Starts a program with no shell and no terminal, as the leader of a process group that ends when it does. Without
 * `streams` it has no input, and writes to sockets.
 */
export function startGroup(
  program: string,
  args: string[],
  { cwd, env, streams }: { cwd?: string; env: NodeJS.ProcessEnv; streams?: StandardStreams },
): ProcessGroup {
  const child = spawn(program, args, {
    cwd,
    env,
    detached: true,
    stdio: streams?.descriptors ?? ['ignore', 'pipe', 'pipe'],
  })
  const { pid = 0 } = child
  const { stdout, stderr } = streams ?? { stdout: child.stdout!, stderr: child.stderr! }
  const timers: NodeJS.Timeout[] = []
  const exited = new Promise<Exit>((resolve, reject) => {
    child.on('error', reject)
    child.once('exit', (code, signal) => {
      endGroup(pid)
      // A descendant that has left the group could hold the pipes for ever.
      let turns = 0
      const closePipes = () => {
        if (++turns === GRACE_FOR_PIPES.turns) for (const pipe of [stdout, stderr]) pipe.destroy()
      }
      timers.push(setInterval(closePipes, GRACE_FOR_PIPES.ms))
      resolve({ code, signal })
    })
  })
  if (pid !== 0) watchGroup(pid)
  const closed = [stdout, stderr].map((pipe) => new Promise((resolve) => pipe.once('close', resolve)))
  const ended = Promise.all([exited, ...closed])
    .then(([exit]) => exit)
    .finally(() => timers.forEach(clearTimeout))
  // Out of file descriptors there are no pipes, so the caller throws before it awaits this.
  ended.catch(() => {})
  const stop = () => {
    if (!signalGroup(pid, 'SIGTERM')) return
    timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), GRACE_AFTER_SIGTERM))
  }
  return { stdout, stderr, ended, stop }
}
