import { EventEmitter } from 'node:events'
import { Worker } from 'node:worker_threads'
import { builtFile } from '../../model/built-file.js'
import { reasonOf } from '../errors.js'
import type { FromWorker, ToWorker, WorkerSettings } from './messages.js'

/** PostgreSQL measures only its own stack, and must find that too deep before the thread's overflows. */
const STACK_MB = 64

export function explain(reason: string): Error {
  const full = /no space left|quota exceeded|file too large/i.test(reason)
  return new Error(full ? `${reason}. Free some space on the data folder's disk; nothing committed is lost` : reason)
}

/** One life of the thread that runs PGlite. */
export class DatabaseThread extends EventEmitter<{ bytes: [link: number, bytes: Uint8Array]; ended: [Error] }> {
  /** Resolves when the database takes queries, and rejects if the thread ends first. */
  readonly ready: Promise<void>
  /** Resolves when the thread has ended: with the cause, unless it ended in good order. */
  readonly ended: Promise<Error | undefined>
  private readonly worker: Worker

  constructor(settings: WorkerSettings) {
    super()
    // The process's own flags may be ones that a worker refuses.
    this.worker = new Worker(builtFile('bundle/database-thread.js'), {
      workerData: settings,
      execArgv: [],
      resourceLimits: { stackSizeMb: STACK_MB },
    })
    let reason: string | undefined
    this.worker.on('error', (error) => (reason ??= reasonOf(error)))
    this.ended = new Promise((resolve) => {
      this.worker.once('exit', (code) => {
        const failure = code === 0 ? undefined : explain(reason ?? `its thread exited with code ${code}`)
        resolve(failure)
        this.emit('ended', failure ?? new Error('the database has been closed'))
      })
    })
    this.ready = new Promise((resolve, reject) => {
      this.once('ended', reject)
      this.worker.on('message', (message: FromWorker) => {
        if (message.kind === 'bytes') this.emit('bytes', message.link, message.bytes)
        else if (message.kind === 'ready') resolve()
        else reason ??= message.reason
      })
    })
    this.ready.catch(() => {})
  }

  /** Whether the thread keeps the process from exiting, as it does at first. */
  holdProcess(holds: boolean): void {
    if (holds) this.worker.ref()
    else this.worker.unref()
  }

  post(message: ToWorker, transfer?: ArrayBuffer[]): void {
    this.worker.postMessage(message, transfer)
  }
}
