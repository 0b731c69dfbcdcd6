// Which runs hold a place under a node's `maxRunning`. No index tells them from those that wait, and one that did
// would cost every firing a write. So the limiter, which alone gives out places, keeps a list for each such node.
import type { Sql } from '../../db/sql.js'

interface Counting {
  tx: Sql
  configVersion: number
}

/**
 * SQL for the ids on a node's list that still run. Null for a list from another config version, which may lack the runs that began
 * while the node had no limit.
 */
export const listedPlaces = (path: string, configVersion: string) => `(select array(
    select listed from json_array_elements_text(run_ids) listed
    where (select released and finished_at is null from active_run where id = listed::uuid)
  ) from node_places where node_places.path = ${path} and counted_in = ${configVersion})`

/** SQL for the same ids, found by reading every active run. */
export const placesTaken = (path: string) => `array(select id::text from active_run
  where finished_at is null and parent_id is null and released and starts_with(node_path || '/', ${path} || '/'))`

/** The ids of the top-level runs that are past the limiter, at and below a node. The caller holds the limiters' lock. */
export async function readPlaces({ tx, configVersion }: Counting, path: string): Promise<string[]> {
  const [listed] = await tx.query<{ ids: string[] | null }>(`select ${listedPlaces('$1', '$2')} as ids`, [
    path,
    configVersion,
  ])
  if (listed!.ids) return listed!.ids
  const [found] = await tx.query<{ ids: string[] }>(`select ${placesTaken('$1::text')} as ids`, [path])
  await savePlaces({ tx, configVersion }, path, found!.ids)
  return found!.ids
}

export async function savePlaces({ tx, configVersion }: Counting, path: string, ids: string[]): Promise<void> {
  await tx.query(
    `insert into node_places (path, counted_in, run_ids) values ($1, $2, $3)
     on conflict (path) do update set counted_in = excluded.counted_in, run_ids = excluded.run_ids`,
    [path, configVersion, JSON.stringify(ids)],
  )
}
