import pg from 'pg'
import { startPostgres } from '../../bench/harness/postgres.mjs'
import { columnTypes } from '../../dist/src/db/driver/column-types.js'

// A worker that crashes in the middle of a commit is otherwise finished with only after a minute.
const CITUS = [
  'shared_preload_libraries=citus',
  'citus.local_hostname=127.0.0.1',
  'citus.node_conninfo=sslmode=disable',
  'citus.recover_2pc_interval=1s',
  'citus.shard_count=4',
]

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
  const nodes = await Promise.all([1, 2, 3].map(() => startNode([...CITUS, ...settings])))
  const [coordinator, ...workers] = nodes
  const addressOf = ({ url }) => new URL(url).host.split(':')
  for (const node of nodes) await node.query('create extension citus')
  await coordinator.query('select citus_set_coordinator_host($1, $2)', addressOf(coordinator))
  for (const worker of workers) await coordinator.query('select citus_add_node($1, $2)', addressOf(worker))
  return { ...coordinator, workers }
}
