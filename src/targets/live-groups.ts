import { spawn } from 'node:child_process'
import type { Socket } from 'node:net'

export const GRACE_AFTER_SIGTERM = 5000

/** Each line of its input lists the live groups. The input ends when this process does, however it dies. */
const WATCHDOG = `
  while read -r line; do groups=$line; done
  [ -n "$groups" ] || exit 0
  kill -s TERM -- $groups; sleep ${GRACE_AFTER_SIGTERM / 1000}; kill -s KILL -- $groups`

const leaders = new Set<number>()
let watchdog: Socket | undefined

// Without it a command would outlive a killed server, and overlap the run that takes its place.
function tellWatchdog(): void {
  if (!watchdog) {
    const env = { PATH: process.env.PATH }
    const child = spawn('/bin/sh', ['-c', WATCHDOG], {
      cwd: '/',
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    })
    const forget = () => (watchdog = undefined)
    child.on('error', forget).on('exit', forget).unref()
    watchdog = (child.stdin as Socket | undefined)?.on('error', () => {}).unref()
  }
  watchdog?.write(`${[...leaders].map((pid) => -pid).join(' ')}\n`)
}

export function watchGroup(pid: number): void {
  leaders.add(pid)
  tellWatchdog()
}

/** Returns whether the group was still watched. Once it is not, its id may be another's. */
export function signalGroup(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return leaders.has(pid) && process.kill(-pid, signal)
  } catch {
    // Every member has already ended.
    return false
  }
}

/** Kills what is left of a group whose leader has exited. */
export function endGroup(pid: number): void {
  signalGroup(pid, 'SIGKILL')
  leaders.delete(pid)
  tellWatchdog()
}
