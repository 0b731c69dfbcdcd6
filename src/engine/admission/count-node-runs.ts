import type { Sql } from '../../db/database.js'
import { listedPlaces, placesTaken } from '../queue/node-places.js'

export interface CountedNode {
  path: string
  /** Null if its running ones are of no interest. */
  maxRunning: number | null
  /** Without a `maxQueued`, it matters only whether enough are at the limiter to fill the node. */
  isCapped: boolean
}

export interface NodeCounts {
  path: string
  /** Past the limiter, and so counted toward `maxRunning`. */
  running: number
  /** At the limiter. */
  parked: number
  /** QUEUED, and held by no server. */
  queued: number
}

// `offset 0` keeps the planner to the index active_run_waiting.
const waitingAt = (where: string) => `(select limiter is not null and released is null as parked from active_run
  where status = 'QUEUED' and server_id is null and parent_id is null and ${where} offset 0)`

// Two ranges, since one would also read siblings like "web-2", which sort between "web" and "web/". "0" follows "/".
const COUNT = `select n.path, w.parked, w.queued, case when n.max_running is null then 0 else cardinality(
    coalesce(${listedPlaces('n.path', '$4')}, ${placesTaken('n.path')})
  ) end as running
  from unnest($1::text[], $2::int[], $3::boolean[]) n(path, max_running, capped), lateral (
    select count(*) filter (where parked) as parked, count(*) as queued from (
      select parked from (
        ${waitingAt('node_path = n.path')} union all ${waitingAt("node_path > n.path || '/' and node_path < n.path || '0'")}
      ) waiting where n.capped or parked limit case when not n.capped then coalesce(n.max_running, 0) end
    ) counted
  ) w`

/** Counts the active top-level runs at and below each node, all as of one moment. */
export const countNodeRuns = (sql: Sql, nodes: CountedNode[], configVersion: number) =>
  sql.query<NodeCounts>(COUNT, [
    nodes.map(({ path }) => path),
    nodes.map(({ maxRunning }) => maxRunning),
    nodes.map(({ isCapped }) => isCapped),
    configVersion,
  ])
