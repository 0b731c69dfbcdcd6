import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

export const ROOT = join(import.meta.dirname, '../..')
export const PGLITE = join(ROOT, 'node_modules/@electric-sql/pglite')

function hashOf(...folders: string[]) {
  const hash = createHash('sha256').update(readFileSync(join(PGLITE, 'package.json')))
  for (const folder of folders) {
    const names = readdirSync(join(ROOT, folder), { recursive: true }).filter((name) => name.endsWith('.ts'))
    for (const name of names.sort()) hash.update(readFileSync(join(ROOT, folder, name)))
  }
  return hash.digest('hex').slice(0, 16)
}

/** Of the code that makes an empty database, and a migrated one. */
export const EMPTY = hashOf('src/db/embedded')
export const MIGRATED = hashOf('src/db', 'migrations')
