import { chmod, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { administer, POSTGRES_TEMPLATE } from './postgres.js'

/** Warm databases and the template outlive each test, so they are removed when the last has ended. */
export async function setup() {
  const folder = await mkdtemp(join(tmpdir(), 'punctual-'))
  // As the system's own, for the tests that start PostgreSQL as another user.
  await chmod(folder, 0o1777)
  process.env.TMPDIR = folder
  return async () => {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    const url = process.env.TEST_DATABASE_URL
    if (url) await administer(url, `drop database if exists ${POSTGRES_TEMPLATE}`)
  }
}
