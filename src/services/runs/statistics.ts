import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { fromMillis } from '../../db/bulk/table.js'
import { lowestIdAt } from '../../db/ids.js'
import { inBoth, type RunTable } from '../../db/run-tables.js'
import { allOf, select } from '../../db/select.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge } from '../../model/refusal.js'
import { instant } from '../../model/text.js'
import type { App } from '../app.js'
import { ID_SLACK, readRunFilter, type RunFilter, runFilterSql } from './filter.js'
import { seesRunSql } from './read.js'

/** The most runs that one call reads, newest first. */
export const COUNTED_RUNS = 200_000

const NO_RUNS = { total: 0, active: 0, succeeded: 0, failed: 0, timedOut: 0, cancelled: 0, skipped: 0, rejected: 0 }
type Counts = typeof NO_RUNS

export interface RunBucket extends Counts {
  from: number
  to: number
  complete: boolean
  lateness: { p50: number; p95: number; p99: number; max: number } | null
}

export type RunStatisticsArgs = { from: number; to: number; bucket: number } & Optional<{ filter: RunFilter }>

function countBuckets({ from, to, bucket }: RunStatisticsArgs): number {
  if (to <= from) throw invalid(['to'], `${instant(to)} is not after \`from\`, ${instant(from)}. Give a later instant.`)
  if (bucket < 1) throw invalid(['bucket'], 'A bucket cannot be empty. Give it a length, like "1h".')
  const buckets = Math.ceil((to - from) / bucket)
  if (buckets <= LIMITS.pageSize) return buckets
  throw tooLarge(
    ['bucket'],
    `That makes ${buckets} buckets, and the limit is ${LIMITS.pageSize}. Give a longer bucket or a shorter range.`,
  )
}

/** Top-level runs by the time of their firing, in every bucket from `from` up to `to`. */
export async function runStatistics(app: App, caller: Caller, args: RunStatisticsArgs): Promise<RunBucket[]> {
  permit(caller, 'runStatistics')
  const { from, to, bucket } = args
  const length = countBuckets(args)
  const filter = readRunFilter(args.filter)
  const rows = await select<Counts & { place: number; lateness: [number, number, number, number] | null }>(
    app.db,
    (bind) => {
      const start = fromMillis(bind(from))
      const matching = allOf(
        `r.id >= ${bind(lowestIdAt(from - ID_SLACK))} and r.id < ${bind(lowestIdAt(to + ID_SLACK))}`,
        `r.fired_at >= ${start} and r.fired_at < ${fromMillis(bind(to))}`,
        seesRunSql(caller, bind),
      )
      const newest = `order by id desc limit ${COUNTED_RUNS}`
      const newestOf = (table: RunTable) => `select id, fired_at, finished_at, status,
        case when cause = 'SCHEDULE' then started_at - scheduled_at end as late from ${table.from} r
        where ${matching} and ${runFilterSql(filter, table, bind)} ${newest}`
      return `select ${millisOf(`fired_at - ${start}`)} / ${bind(bucket)} as place, count(*) as total,
          count(*) filter (where finished_at is null) as active,
          count(*) filter (where status = 'SUCCEEDED') as succeeded,
          count(*) filter (where status = 'FAILED') as failed,
          count(*) filter (where status = 'TIMED_OUT') as "timedOut",
          count(*) filter (where status = 'CANCELLED') as cancelled,
          count(*) filter (where status = 'SKIPPED') as skipped,
          count(*) filter (where status = 'REJECTED') as rejected,
          percentile_disc(array[0.5, 0.95, 0.99, 1]) within group (order by ${millisOf('late')}) as lateness
        from (${inBoth(app.configCache, newestOf)} ${newest}) counted group by 1`
    },
  )
  const wasCut = rows.reduce((sum, row) => sum + row.total, 0) === COUNTED_RUNS
  const cutIn = wasCut ? Math.min(...rows.map((row) => row.place)) : -1
  const byPlace = new Map(rows.map((row) => [row.place, row]))
  return Array.from({ length }, (_, place) => {
    const { lateness: late, ...counts } = byPlace.get(place) ?? { ...NO_RUNS, lateness: null }
    return {
      ...counts,
      from: from + place * bucket,
      to: Math.min(to, from + (place + 1) * bucket),
      complete: place > cutIn,
      lateness: late && { p50: late[0], p95: late[1], p99: late[2], max: late[3] },
    }
  })
}

const millisOf = (interval: string) => `(date_part('epoch', ${interval}) * 1000)::bigint`
