// The embedded database, opened by the benchmark itself to load bulk data while no server holds it.
import { join } from 'node:path'
import { PGlite } from '@electric-sql/pglite'
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm'
import { seed } from '../seed.mjs'

/** `folder` is a data folder on which a server has started and stopped. */
export async function seedEmbedded(folder, sizes) {
  const pglite = await PGlite.create(join(folder, 'database'), { extensions: { pg_trgm } })
  try {
    await seed({ query: (text, values) => (values ? pglite.query(text, values) : pglite.exec(text)) }, sizes)
  } finally {
    await pglite.close()
  }
}
