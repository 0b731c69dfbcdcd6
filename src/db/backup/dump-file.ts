// A backup is gzipped JSON, one entry a line: a header, batches of rows, and the sequences' values.
// Gzip's length and checksum show whether it is whole.
import { randomBytes } from 'node:crypto'
import { createReadStream, createWriteStream, existsSync } from 'node:fs'
import { rename, rm, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import { z } from 'zod'
import { errorCode, reasonOf } from '../errors.js'
import { syncToDisk } from '../sync-to-disk.js'
import { dumpLines } from './dump-lines.js'

export interface DumpSummary {
  /** Of all tables together. */
  rows: number
}

export interface DumpProgress extends DumpSummary {
  /** The table that is being copied. */
  table: string
}

export interface DumpOptions {
  onProgress?: (progress: DumpProgress) => void
  /** While the rows of an earlier version's backup are brought up to this one. */
  onMigrationProgress?: (text: string) => void
}

const FORMAT = 'punctual-backup-1'

const header = z.object({ format: z.literal(FORMAT), migrations: z.array(z.string()).min(1) })
const entry = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('rows'), table: z.string(), columns: z.array(z.string()), rows: z.array(z.unknown()) }),
  z.object({ kind: z.literal('sequence'), name: z.string(), value: z.string() }),
])
export type DumpEntry = z.infer<typeof entry>

const isSystemError = (error: unknown) => error instanceof Error && 'syscall' in error

/** The file appears only once it is whole and on the disk, and never in place of another. */
export async function writeDump(file: string, migrations: string[], entries: AsyncIterable<DumpEntry>): Promise<void> {
  const taken = new Error(`${file} already exists. Give the backup another name, or remove that file.`)
  if (existsSync(file)) throw taken
  async function* lines() {
    yield `${JSON.stringify({ format: FORMAT, migrations })}\n`
    for await (const entry of entries) yield `${JSON.stringify(entry)}\n`
  }
  const draft = `${file}.${randomBytes(4).toString('hex')}.partial`
  try {
    await pipeline(lines, createGzip(), createWriteStream(draft, { flags: 'wx', mode: 0o600 }))
    await syncToDisk(draft)
    // A rename would replace a file that has appeared meanwhile, so the name is claimed first.
    await writeFile(file, '', { flag: 'wx', mode: 0o600 })
    await rename(draft, file)
    await syncToDisk(dirname(file))
  } catch (cause) {
    if (errorCode(cause) === 'EEXIST') throw taken
    throw isSystemError(cause) ? new Error(`Cannot write the backup ${file}: ${reasonOf(cause)}`, { cause }) : cause
  } finally {
    await rm(draft, { force: true })
  }
}

function readLines(file: string): AsyncGenerator<string, void> {
  const bytes = createGunzip({ chunkSize: 2 ** 18 })
  // Its error also ends the lines.
  pipeline(createReadStream(file), bytes).catch(() => {})
  return dumpLines(bytes)
}

function unreadable(file: string, cause: unknown): Error {
  if (isSystemError(cause)) return new Error(`Cannot read the backup ${file}: ${reasonOf(cause)}`, { cause })
  // A parser's own message would quote the file, which holds secrets.
  return new Error(`${file} is damaged, cut short, or not a file that "punctual backup" wrote. Use another copy.`)
}

/** The migrations that the backed-up database had been through. */
export async function readDumpMigrations(file: string): Promise<string[]> {
  const lines = readLines(file)
  try {
    return header.parse(JSON.parse((await lines.next()).value ?? '')).migrations
  } catch (cause) {
    throw unreadable(file, cause)
  } finally {
    await lines.return()
  }
}

export async function* readDumpEntries(file: string): AsyncGenerator<DumpEntry> {
  const lines = readLines(file)
  try {
    await lines.next()
    for await (const line of lines) yield entry.parse(JSON.parse(line))
  } catch (cause) {
    throw unreadable(file, cause)
  }
}
