import type { Run } from '../../db/entities/run.js'
import { lowestIdAt } from '../../db/ids.js'
import type { Batch } from '../unit-of-work/batches.js'
import type { Ledger } from '../unit-of-work/unit-of-work.js'

export type Parked = Pick<Run, 'id' | 'activityId' | 'gate' | 'reason' | 'nodePath' | 'parentId' | 'released'>

/** What is left of a batch. */
export type Room = Pick<Batch, 'limit' | 'except'>

export const less = ({ limit, except }: Room, taken: Parked[]): Room => ({ limit: limit - taken.length, except })

export const atMost = ({ limit, except }: Room, most: number): Room => ({ limit: Math.min(limit, most), except })

// With `gate = $1` the planner may walk the primary key, through all the runs that have been let in.
export const parkedAt = (
  { tx }: Ledger,
  gate: string,
  { limit, except }: Room,
  condition = 'true',
  after = lowestIdAt(0),
) =>
  tx.query<Parked>(
    `select id, activity_id as "activityId", gate, reason, node_path as "nodePath", parent_id as "parentId", released
     from run where (gate, id) > ($1, $3) and gate <= $1 and id <> all($4::uuid[]) and ${condition} order by gate, id limit $2`,
    [gate, limit, after, except],
  )
