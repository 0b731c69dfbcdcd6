import { createHash, randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { ensureDatabaseFolder } from '../../src/db/embedded/data-folder.js'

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
  return postgresUrl ? freshPostgres(postgresUrl) : freshEmbedded()
}

export async function freshEmbedded(): Promise<FreshDatabase> {
  const dataDir = await temporaryFolder()
  await cp(await embeddedTemplate(), dataDir, { recursive: true })
  return { dataDir, drop: () => removeFolder(dataDir) }
}

async function freshPostgres(serverUrl: string): Promise<FreshDatabase> {
  const name = `punctual_test_${randomBytes(8).toString('hex')}`
  await administer(serverUrl, `create database ${name} template template0 encoding 'UTF8'`)
  const url = new URL(serverUrl)
  url.pathname = name
  const dataDir = await temporaryFolder()
  const drop = async () => {
    await administer(serverUrl, `drop database if exists ${name} with (force)`)
    await removeFolder(dataDir)
  }
  return { url: url.href, dataDir, drop }
}

export async function administer(url: string, statement: string) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(statement)).rows
  } finally {
    await client.end()
  }
}

/** Making a database takes seconds and copying one does not, so one is kept for as long as what makes it is unchanged. */
async function embeddedTemplate() {
  const root = join(import.meta.dirname, '../..')
  const sources = join(root, 'src/db/embedded')
  const hash = createHash('sha256').update(await readFile(join(root, 'node_modules/@electric-sql/pglite/package.json')))
  for (const name of (await readdir(sources)).sort()) hash.update(await readFile(join(sources, name)))
  const cache = join(root, 'node_modules/.cache/punctual')
  const template = join(cache, hash.digest('hex').slice(0, 16))
  if (existsSync(template)) return template

  await mkdir(cache, { recursive: true })
  const draft = await mkdtemp(`${template}-`)
  try {
    await ensureDatabaseFolder(draft)
    await rename(draft, template)
  } catch (error) {
    await removeFolder(draft)
    // Another test file may have got there first.
    if (!existsSync(template)) throw error
  }
  return template
}
