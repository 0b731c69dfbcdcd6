import pg from 'pg'
import { CITUS_SETTINGS, joinNodes } from '../../bench/harness/citus.mjs'
import { startPostgres } from '../../bench/harness/postgres.mjs'
import { columnTypes } from '../../dist/src/db/driver/column-types.js'

async function startNode(settings) {
  // Links that hang keep their sessions, and so use up more than a healthy deployment would.
  const postgres = await startPostgres(['max_connections=300', ...settings])
  const { url, client } = await postgres.freshDatabase()
  await client.end()
  const pool = new pg.Pool({ connectionString: url, max: 1, types: columnTypes }).on('error', () => {})
  return { ...postgres, url, taken: false, query: async (text, values) => (await pool.query(text, values)).rows }
}

/** A private PostgreSQL, and a way into it that no fault touches but a crash. With `citus`, it has two `workers`. */
export async function startDatabase(settings, citus) {
  if (!citus) return startNode(settings)
  const nodes = await Promise.all([1, 2, 3].map(() => startNode([...CITUS_SETTINGS, ...settings])))
  const [coordinator, ...workers] = nodes
  await joinNodes(nodes)
  return { ...coordinator, workers }
}
