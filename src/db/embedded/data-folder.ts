import { existsSync } from 'node:fs'
import { chmod, mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { builtFile } from '../../model/built-file.js'
import { reasonOf, UnusableDatabaseError } from '../errors.js'
import { syncToDisk } from '../sync-to-disk.js'
import { explain } from './database-thread.js'

/** Of the PostgreSQL in PGlite, which opens no other's files. */
const MAJOR_VERSION = '19'
const STICKY = 0o1000
const SYNCS_AT_ONCE = 32

export async function makePrivateFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o700 })
  const { uid, mode } = await stat(path)
  // A shared folder, such as /tmp or a volume of another owner, is left alone. The database's own folder is private.
  if (uid === process.getuid?.() && !(mode & STICKY)) await chmod(path, 0o700)
}

async function syncTree(root: string): Promise<void> {
  const paths = [root, ...(await readdir(root, { recursive: true })).map((name) => join(root, name))]
  while (paths.length > 0) await Promise.all(paths.splice(0, SYNCS_AT_ONCE).map(syncToDisk))
}

export const databaseFolderOf = (dataDir: string) => join(dataDir, 'database')

async function refuseOtherMajor(dataDir: string): Promise<void> {
  const major = (await readFile(join(databaseFolderOf(dataDir), 'PG_VERSION'), 'utf8')).trim()
  if (major === MAJOR_VERSION) return
  throw new UnusableDatabaseError(
    `The embedded database in ${dataDir} was written by PostgreSQL ${major}, and this version of Punctual has ${MAJOR_VERSION}. Run "punctual backup FILE" with the version of Punctual that wrote it, move the folder aside, and run "punctual restore FILE" with this one.`,
  )
}

async function unpackEmptyDatabase(folder: string): Promise<void> {
  const { extract } = await import('tar')
  // In one go, so that nothing still writes when a failure is cleared away.
  extract({ file: builtFile('empty-database.tgz'), cwd: folder, sync: true, strict: true, preserveOwner: false })
}

/** Returns the database's folder, which appears whole or not at all, however the first start ends. */
export async function ensureDatabaseFolder(dataDir: string): Promise<string> {
  const folder = databaseFolderOf(dataDir)
  if (existsSync(folder)) {
    await refuseOtherMajor(dataDir)
    return folder
  }
  const draft = `${folder}.new`
  await rm(draft, { recursive: true, force: true })
  try {
    await mkdir(draft, { mode: 0o700 })
    await unpackEmptyDatabase(draft)
    await syncTree(draft)
    await rename(draft, folder)
  } catch (error) {
    throw explain(reasonOf(error))
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
  await syncToDisk(dataDir)
  await syncToDisk(dirname(dataDir)).catch(() => {}) // It need not be readable.
  return folder
}
