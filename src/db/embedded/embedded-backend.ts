import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Backend } from '../driver/backend.js'
import { reasonOf, UnusableDatabaseError } from '../errors.js'
import { ensureDatabaseFolder, makePrivateFolder } from './data-folder.js'
import { DatabaseThread } from './database-thread.js'
import { lockFolder, type Unlock } from './folder-lock.js'
import { threadBackend } from './thread-backend.js'

/** A start takes a core for a second, so after one that failed, callers get its error for this long. */
const RESTART_PAUSE_MS = 2000

/** Keeps the database's thread running: after a crash, the next connection starts it again. */
class Supervisor {
  private thread: DatabaseThread | undefined
  private closed = false

  constructor(
    private readonly folder: string,
    private readonly log: Logger,
  ) {}

  async reach(): Promise<DatabaseThread> {
    if (this.closed) throw new Error('the database has been closed')
    const thread = (this.thread ??= this.start())
    await thread.ready
    return thread
  }

  async close(): Promise<void> {
    this.closed = true
    this.thread?.post({ kind: 'close' })
    await this.thread?.ended
  }

  private start(): DatabaseThread {
    const thread = new DatabaseThread({ folder: this.folder })
    const forget = () => (this.thread = undefined)
    thread.ready.then(
      () =>
        thread.once('ended', (cause) => {
          if (!this.closed) this.log.error(`The embedded database stopped, and will start again: ${cause.message}`)
          forget()
        }),
      () => sleep(RESTART_PAUSE_MS, undefined, { ref: false }).then(forget),
    )
    return thread
  }
}

export async function openEmbedded(dataDirAsGiven: string, serverId: string, log: Logger): Promise<Backend> {
  const dataDir = resolve(dataDirAsGiven)
  let unlock: Unlock | undefined
  async function fail(cause: unknown): Promise<never> {
    await unlock?.()
    if (cause instanceof UnusableDatabaseError) throw cause
    throw new Error(`Cannot open the embedded database in ${dataDir}: ${reasonOf(cause)}`, { cause })
  }
  try {
    await makePrivateFolder(dataDir)
    unlock = await lockFolder(dataDir)
    const supervisor = new Supervisor(await ensureDatabaseFolder(dataDir), log)
    const ready = supervisor.reach().then(() => {}, fail)
    // It may fail before anybody waits for it.
    ready.catch(() => {})
    return threadBackend(serverId, {
      ready,
      reach: () => supervisor.reach(),
      close: () => supervisor.close().then(unlock),
    })
  } catch (cause) {
    return fail(cause)
  }
}
