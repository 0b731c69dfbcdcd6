// Making and migrating a database takes seconds and copying one does not, so tests copy these. Each is named by what
// makes it, and appears whole or not at all, since another test file may be making the same one.
import { existsSync, readFileSync } from 'node:fs'
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pino } from 'pino'
import { migrations } from '../../migrations/index.js'
import { openDatabase } from '../../src/db/database.js'
import { ensureDatabaseFolder } from '../../src/db/embedded/data-folder.js'
import { administer, copyDatabase, POSTGRES_TEMPLATE } from './postgres.js'
import { EMPTY, MIGRATED, PGLITE, ROOT } from './source-hash.js'

const OWN_MIGRATIONS = [...migrations]
const CACHE = join(ROOT, 'node_modules/.cache/punctual')

async function migrate(place: { url?: string; dataDir: string }) {
  // The test that is first to ask may have changed the list, and a template outlives it.
  const changed = migrations.splice(0, Infinity, ...OWN_MIGRATIONS)
  try {
    const db = await openDatabase({ ...place, serverId: 'template', log: pino({ level: 'silent' }) })
    await db.close()
  } finally {
    migrations.splice(0, Infinity, ...changed)
  }
}

async function folderTemplate(name: string, fill: (folder: string) => Promise<unknown>) {
  // V8 shares a module's machine code among threads for as long as one of them holds it. Without this, each database
  // compiles PostgreSQL anew, which is two thirds of its start.
  await (globalThis.punctualTestWasm ??= WebAssembly.compile(readFileSync(join(PGLITE, 'dist/pglite.wasm'))))
  const template = join(CACHE, name)
  if (existsSync(template)) return template

  await mkdir(CACHE, { recursive: true })
  const draft = await mkdtemp(`${template}-`)
  try {
    await fill(draft)
    await rename(draft, template)
  } catch (error) {
    await rm(draft, { recursive: true, force: true })
    if (!existsSync(template)) throw error
  }
  return template
}

export const emptyFolderTemplate = () => folderTemplate(EMPTY, ensureDatabaseFolder)

export const migratedFolderTemplate = () =>
  folderTemplate(MIGRATED, async (dataDir) => {
    await cp(await emptyFolderTemplate(), dataDir, { recursive: true })
    await migrate({ dataDir })
  })

export async function migratedPostgresTemplate(serverUrl: string) {
  const exists = async () =>
    (await administer(serverUrl, `select from pg_database where datname = '${POSTGRES_TEMPLATE}'`)).length > 0
  if (await exists()) return POSTGRES_TEMPLATE

  const draft = await copyDatabase(serverUrl, 'template0')
  try {
    await migrate({ url: draft.url, dataDir: tmpdir() })
    await administer(serverUrl, `alter database ${draft.name} rename to ${POSTGRES_TEMPLATE}`)
  } catch (error) {
    await draft.drop()
    if (!(await exists())) throw error
  }
  return POSTGRES_TEMPLATE
}
