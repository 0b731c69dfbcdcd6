import { cp, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { freshCitus, onCitus } from './citus.js'
import { administer, copyDatabase } from './postgres.js'
import { emptyFolderTemplate, migratedFolderTemplate, migratedPostgresTemplate } from './templates.js'

export { administer }

export const postgresUrl = process.env.TEST_DATABASE_URL || undefined

export interface FreshDatabase {
  url?: string
  dataDir: string
  drop(): Promise<void>
}

export const temporaryFolder = () => mkdtemp(join(tmpdir(), 'punctual-test-'))
export const removeFolder = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 })

/** A database that has no tables yet: on PostgreSQL when TEST_DATABASE_URL is set, and embedded otherwise. */
export function freshDatabase(): Promise<FreshDatabase> {
  return postgresUrl ? freshPostgres(postgresUrl, async () => 'template0') : freshEmbedded()
}

/** As `freshDatabase`, with the migrations already applied, except on Citus. */
export async function migratedDatabase(): Promise<FreshDatabase> {
  return postgresUrl ? freshPostgres(postgresUrl, migratedPostgresTemplate) : copyOf(await migratedFolderTemplate())
}

export const freshEmbedded = async () => copyOf(await emptyFolderTemplate())

async function copyOf(template: string): Promise<FreshDatabase> {
  const dataDir = await temporaryFolder()
  await cp(template, dataDir, { recursive: true })
  return { dataDir, drop: () => removeFolder(dataDir) }
}

async function freshPostgres(serverUrl: string, templateOn): Promise<FreshDatabase> {
  const { url, drop } = await (onCitus ? freshCitus(serverUrl) : copyDatabase(serverUrl, await templateOn(serverUrl)))
  const dataDir = await temporaryFolder()
  return { url, dataDir, drop: () => drop().then(() => removeFolder(dataDir)) }
}
