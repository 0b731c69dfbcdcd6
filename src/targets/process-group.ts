import { spawn } from 'node:child_process'
import type { Readable } from 'node:stream'

const GRACE_AFTER_SIGTERM = 5000
const GRACE_FOR_PIPES = 1000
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

const liveGroups = new Set<number>()

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (liveGroups.has(pid)) process.kill(-pid, signal)
  } catch {
    // Every member has already ended.
  }
}

// A group of its own would outlive the server.
process.once('exit', () => liveGroups.forEach((pid) => signalGroup(pid, 'SIGKILL')))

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
      signalGroup(pid, 'SIGKILL')
      liveGroups.delete(pid)
      // A descendant that has left the group could hold the pipes for ever.
      timers.push(setTimeout(() => [stdin, stdout, stderr].forEach((pipe) => pipe.destroy()), GRACE_FOR_PIPES))
    })
    child.once('close', (code, signal) => {
      timers.forEach(clearTimeout)
      resolve({ code, signal })
    })
  })
  if (pid !== 0) liveGroups.add(pid)
  // A program need not read its input.
  stdin.on('error', () => {}).end(input)
  const stop = () => {
    if (!liveGroups.has(pid)) return
    signalGroup(pid, 'SIGTERM')
    timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), GRACE_AFTER_SIGTERM))
  }
  return { stdout, stderr, ended, stop }
}
