// Every process and folder that the benchmark makes, so that none outlives it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'

const running = new Set()

// Not /tmp, which is often in memory, where a sync costs nothing.
const scratch = mkdtempSync(join(process.env.TMPDIR ?? '/var/tmp', 'punctual-bench-'))
chmodSync(scratch, 0o711)

export const makeFolder = (name) => mkdtempSync(join(scratch, `${name}-`))

process.on('exit', () => {
  for (const { child, lastSignal } of running) child.kill(lastSignal)
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 })
})
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1))

/** `lastSignal` ends it at once, should the benchmark be interrupted. */
export function startProcess(program, args, { lastSignal = 'SIGKILL', ...options } = {}) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'], ...options })
  const entry = { child, lastSignal }
  running.add(entry)
  const exited = once(child, 'exit').finally(() => running.delete(entry))
  const died = exited.then(([code, signal]) => {
    throw new Error(`${[program, ...args].join(' ')} ended with ${signal ?? code}.`)
  })
  died.catch(() => {})
  return {
    child,
    /** Fails rather than waits for ever if the process ends first. */
    whileAlive: (promise) => Promise.race([promise, died]),
    async stop(signal = 'SIGTERM') {
      child.kill(signal)
      child.kill('SIGCONT')
      const impatience = setTimeout(() => child.kill(lastSignal), 40_000)
      await exited.catch(() => {})
      clearTimeout(impatience)
    },
  }
}

/** Resolves to the match, once the stream has said it. The rest is read and dropped. */
export function announcement(stream, pattern) {
  let said = ''
  return new Promise((resolve) =>
    stream.on('data', function listen(text) {
      const match = pattern.exec((said += text))
      if (!match) return
      stream.off('data', listen).resume()
      resolve(match)
    }),
  )
}

/** Resident memory in MB, now and at its highest. */
export function memoryOf(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const megabytes = (name) => (new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1] * 1024) / 1e6
  return { resident: megabytes('VmRSS'), peak: megabytes('VmHWM') }
}
