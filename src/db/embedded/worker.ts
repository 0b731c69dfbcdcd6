// The thread that runs PGlite. It speaks PostgreSQL's wire protocol with the server's thread.
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { parentPort, workerData } from 'node:worker_threads'
import { PGlite, protocol } from '@electric-sql/pglite'
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm'
import { builtFile } from '../../model/built-file.js'
import { reasonOf } from '../errors.js'
import { transferable, type FromWorker, type ToWorker, type WorkerSettings } from './messages.js'
import { SyncingFS } from './syncing-fs.js'

const SETTINGS = {
  fsync: 'on',
  // The only method that reaches SyncingFS.
  wal_sync_method: 'fsync',
  max_stack_depth: '512kB',
  // The system's cache holds the rest.
  shared_buffers: '64MB',
  min_wal_size: '32MB',
  max_wal_size: '128MB',
  // ANALYZE holds up the only connection, for as long as its sample is large.
  default_statistics_target: '25',
}

/** The status with which PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR_STATUS = 100

const FILE_ERRORS: Record<number, string> = {
  2: 'Permission denied',
  19: 'Disk quota exceeded',
  22: 'File too large',
  29: 'Input/output error',
  51: 'No space left on device',
  69: 'Read-only file system',
}

const port = parentPort!
const { folder } = workerData as WorkerSettings
let lastFatalMessage: string | undefined

function post(message: FromWorker, transfer?: ArrayBuffer[]): void {
  port.postMessage(message, transfer)
}

/** Emscripten throws objects that are no errors, and numbers the file system's failures in its own way. */
function describe(thrown: unknown): string {
  if (thrown instanceof Error) return reasonOf(thrown)
  return FILE_ERRORS[(thrown as { errno?: number }).errno ?? 0] ?? JSON.stringify(thrown)
}

/** Ends this thread on the spot, as a crash would, so that the next start recovers from the log. */
function die(error: unknown): never {
  post({ kind: 'failed', reason: lastFatalMessage ?? describe(error) })
  process.exit(1)
}

function start(): Promise<PGlite> {
  // The folder has a lock of its own. PostgreSQL would refuse for ever one of these that a crash has left empty.
  if (folder !== null) rmSync(join(folder, 'postmaster.pid'), { force: true })
  return PGlite.create({
    ...(folder === null
      ? { loadDataDir: new Blob([readFileSync(builtFile('empty-database.tgz'))], { type: 'application/x-gzip' }) }
      : { fs: new SyncingFS(folder) }),
    extensions: { pg_trgm },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...Object.entries(SETTINGS).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
    onStderr: (line) => {
      lastFatalMessage = /\b(?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? lastFatalMessage
      return false
    },
  })
}

/** PGlite swallows a PANIC or a trap, and would go on to serve queries from memory that is no longer sound. */
function dieOnCrash(pglite: PGlite): void {
  const { Module } = pglite
  const step = Module._PostgresMainLoopOnce
  Module._PostgresMainLoopOnce = () => {
    try {
      step()
    } catch (error) {
      if ((error as { status?: number }).status !== SQL_ERROR_STATUS) die(error)
      throw error
    }
  }
}

async function exchange(pglite: PGlite, bytes: Uint8Array): Promise<Uint8Array[]> {
  const reply: Uint8Array[] = []
  await pglite.execProtocolRawStream(bytes, { syncToFs: false, onRawData: (chunk) => reply.push(chunk.slice()) })
  return reply
}

/** Every connection gets the same session, so what the last one left half done is cleared away. */
async function resetSession(pglite: PGlite): Promise<void> {
  const { serialize } = protocol
  // ROLLBACK comes first because Sync would commit, and again because it is ignored after an error until Sync.
  const rollback = serialize.query('rollback')
  for (const message of [rollback, serialize.sync(), rollback, serialize.query('discard all')]) {
    await exchange(pglite, message)
  }
}

function serve(pglite: PGlite): void {
  let currentLink: number | undefined
  const handle = async (message: ToWorker) => {
    if (message.kind === 'close') {
      await resetSession(pglite)
      await pglite.close()
      process.exit(0)
    }
    if (message.link !== currentLink) await resetSession(pglite)
    currentLink = message.link
    const bytes = transferable(await exchange(pglite, message.bytes))
    if (bytes.length > 0) post({ kind: 'bytes', link: message.link, bytes }, [bytes.buffer])
  }
  let turn = Promise.resolve()
  port.on('message', (message: ToWorker) => (turn = turn.then(() => handle(message)).catch(die)))
  dieOnCrash(pglite)
  post({ kind: 'ready' })
}

try {
  serve(await start())
} catch (error) {
  die(error)
}
