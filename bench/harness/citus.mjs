// A Citus coordinator and two workers. PostgreSQL's programs must have the extension.

// A worker that crashes in the middle of a commit is otherwise finished with only after a minute.
export const CITUS_SETTINGS = [
  'shared_preload_libraries=citus',
  'citus.local_hostname=127.0.0.1',
  'citus.node_conninfo=sslmode=disable',
  'citus.recover_2pc_interval=1s',
  'citus.shard_count=4',
]

/** Each is a database of one name, with its `url` and a way to `query`. The first is the coordinator's. */
export async function joinNodes(nodes) {
  const [coordinator, ...workers] = nodes
  const addressOf = ({ url }) => new URL(url).host.split(':')
  for (const node of nodes) await node.query('create extension citus')
  await coordinator.query('select citus_set_coordinator_host($1, $2)', addressOf(coordinator))
  for (const worker of workers) await coordinator.query('select citus_add_node($1, $2)', addressOf(worker))
}
