import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'
import { endGroup, GRACE_AFTER_SIGTERM, signalGroup, watchGroup } from './live-groups.js'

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

/** Starts a program with no shell and no terminal, as the leader of a process group that ends when it does. */
export function startGroup(
  program: string,
  args: string[],
  { cwd, env, input }: { cwd?: string; env: NodeJS.ProcessEnv; input?: string },
): ProcessGroup {
  const child = spawn(program, args, { cwd, env, detached: true })
  const { pid = 0, stdin, stdout, stderr } = child
  const timers: NodeJS.Timeout[] = []
  const ended = new Promise<Exit>((resolve, reject) => {
    child.on('error', reject)
    child.once('exit', () => {
      endGroup(pid)
      // A descendant that has left the group could hold the pipes for ever.
      let turns = 0
      const closePipes = () => {
        if (++turns === GRACE_FOR_PIPES.turns) for (const pipe of [stdin, stdout, stderr]) pipe.destroy()
      }
      timers.push(setInterval(closePipes, GRACE_FOR_PIPES.ms))
    })
    child.once('close', (code, signal) => {
      timers.forEach(clearTimeout)
      resolve({ code, signal })
    })
  })
  if (pid !== 0) watchGroup(pid)
  // Out of file descriptors there are no pipes, so the next line throws before anybody awaits this.
  ended.catch(() => {})
  // A program need not read its input.
  stdin.on('error', () => {}).end(input)
  const stop = () => {
    if (!signalGroup(pid, 'SIGTERM')) return
    timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), GRACE_AFTER_SIGTERM))
  }
  return { stdout, stderr, ended, stop }
}
