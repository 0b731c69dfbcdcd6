import pg from 'pg'
import { startPostgres } from '../../bench/harness/postgres.mjs'
import { columnTypes } from '../../dist/src/db/driver/column-types.js'

/** A private PostgreSQL, and a way into it that no fault touches but a crash. */
export async function startDatabase(settings) {
  // Links that hang keep their sessions, and so use up more than a healthy deployment would.
  const postgres = await startPostgres(['max_connections=300', ...settings])
  const { url, client } = await postgres.freshDatabase()
  await client.end()
  const pool = new pg.Pool({ connectionString: url, max: 1, types: columnTypes }).on('error', () => {})
  return { ...postgres, url, taken: false, query: async (text, values) => (await pool.query(text, values)).rows }
}
