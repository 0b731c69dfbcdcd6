// Which runs hold a place under a node's `maxRunning`. No index tells them from those that wait, and one that did
// would cost every firing a write. So the gate, which alone gives out places, keeps a list for each such node.
import type { Ledger } from './ledger.js'

/** The ids of the top-level runs that are past the gate, at and below a node. The caller holds the gates' lock. */
export async function readPlaces({ tx, rulesVersion }: Ledger, path: string): Promise<string[]> {
  // A list from other rules may lack the runs that began while the node had no limit.
  const [listed] = await tx.query<{ ids: string[] }>(
    `select array(
       select listed from json_array_elements_text(run_ids) listed
       where (select released and finished_at is null from run where id = listed::uuid)
     ) as ids from node_places where path = $1 and counted_in = $2`,
    [path, rulesVersion],
  )
  if (listed) return listed.ids
  const found = await tx.query<{ id: string }>(
    "select id from run where finished_at is null and parent_id is null and released and starts_with(node_path || '/', $1)",
    [`${path}/`],
  )
  const ids = found.map(({ id }) => id)
  await savePlaces({ tx, rulesVersion }, path, ids)
  return ids
}

export async function savePlaces(
  { tx, rulesVersion }: Pick<Ledger, 'tx' | 'rulesVersion'>,
  path: string,
  ids: string[],
): Promise<void> {
  await tx.query(
    `insert into node_places (path, counted_in, run_ids) values ($1, $2, $3)
     on conflict (path) do update set counted_in = excluded.counted_in, run_ids = excluded.run_ids`,
    [path, rulesVersion, JSON.stringify(ids)],
  )
}
