import { selectList } from '../../db/entities/column.js'
import { ActiveRun } from '../../db/entities/run.js'
import { lowestIdAt } from '../../db/ids.js'
import type { Batch } from '../unit-of-work/batches.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const PARKED = ['id', 'activityId', 'limiter', 'reason', 'nodePath', 'parentId', 'released'] as const

export type Parked = Pick<ActiveRun, (typeof PARKED)[number]>

/** What is left of a batch. */
export type Room = Pick<Batch, 'limit' | 'except'>

export const less = ({ limit, except }: Room, taken: Parked[]): Room => ({ limit: limit - taken.length, except })

export const atMost = ({ limit, except }: Room, most: number): Room => ({ limit: Math.min(limit, most), except })

// With `limiter = $1` the planner may walk the primary key, through all the runs that have been let in.
export const parkedAt = (
  { tx }: UnitOfWork,
  limiter: string,
  { limit, except }: Room,
  condition = 'true',
  after = lowestIdAt(0),
) =>
  tx.query<Parked>(
    `select ${selectList(ActiveRun, ...PARKED)}
     from active_run where (limiter, id) > ($1, $3) and limiter <= $1 and id <> all($4::uuid[]) and ${condition} order by limiter, id limit $2`,
    [limiter, limit, after, except],
  )
