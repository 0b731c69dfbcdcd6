import { type ChildProcess, spawn } from 'node:child_process'
import { getDefaultResultOrder } from 'node:dns'
import { inheritedEnvironment } from '../process-group.js'

/** libuv lets look-ups have half of its threads. */
const THREADS = 256

// It kills itself, because an exit would wait for the look-ups that are under way.
const PROGRAM = `
  const dns = require('node:dns')
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
  process.on('message', (name) =>
    dns.lookup(name, { all: true, hints: dns.ADDRCONFIG }, (error, found) =>
      process.send({ name, code: error?.code, addresses: found?.map(({ address }) => address) })))`

interface Reply {
  name: string
  code?: string
  addresses?: string[]
}

interface Lookup {
  found: Promise<string[]>
  settle(reply: Reply): void
}

/**
 * Looks up receivers' names with the system's resolver, in a process of its own. A look-up holds a thread and cannot
 * be cancelled. This process has two for them, which the database's name needs, and their number is set at its start.
 */
export class Resolver {
  private child?: ChildProcess
  /** All who ask for a name share one look-up, so a slow name takes one thread. */
  private readonly lookups = new Map<string, Lookup>()

  addressesOf(name: string): Promise<string[]> {
    const known = this.lookups.get(name)
    if (known) return known.found
    ;(this.child ??= this.start()).send(name)
    let settle!: Lookup['settle']
    const found = new Promise<string[]>((resolve, reject) => {
      settle = ({ addresses, code }) => {
        this.lookups.delete(name)
        if (addresses) resolve(addresses)
        else reject(Object.assign(new Error(`${name} could not be looked up.`), { code }))
      }
    })
    this.lookups.set(name, { found, settle })
    return found
  }

  close(): void {
    this.child?.kill('SIGKILL')
  }

  private start(): ChildProcess {
    const child = spawn(process.execPath, [`--dns-result-order=${getDefaultResultOrder()}`, '--eval', PROGRAM], {
      cwd: '/',
      env: { ...inheritedEnvironment(), NODE_OPTIONS: '', UV_THREADPOOL_SIZE: String(THREADS) },
      // Or Ctrl-C would end it while the server finishes its attempts.
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    const forget = ({ code = 'EAI_AGAIN' }: { code?: string }) => {
      if (this.child !== child) return
      this.child = undefined
      for (const [name, { settle }] of this.lookups) settle({ name, code })
    }
    child.unref()
    child.channel?.unref()
    return child
      .on('message', (reply: Reply) => this.lookups.get(reply.name)?.settle(reply))
      .on('error', forget)
      .on('exit', () => forget({}))
  }
}
