// Decides what retrying each of some ended runs would mean. Their activities are locked, so the answers stay true.
import { binaryArray } from '../../db/bulk/binary-array.js'
import { fromMillis } from '../../db/bulk/table.js'
import { selectList } from '../../db/entities/column.js'
import { type Run, RunHistory } from '../../db/entities/run.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import { type Firing, SHIFT_REACH, spansOf, type UnitOfWork } from '../../engine/index.js'
import { isTimed, originalRunIdOf } from '../../model/lineage.js'
import { conflict, type Refusal } from '../../model/refusal.js'
import { instant } from '../../model/text.js'
import { kindOf } from '../../targets/index.js'
import { COVERS } from './covering.js'

const EARLIER = [
  'id',
  'activityId',
  'revision',
  'stepId',
  'cause',
  'status',
  'scheduledAt',
  'coversUntil',
  'originals',
  'occurrenceCount',
  'commitSha',
  'workflowVersion',
  'childCount',
  'triggerEventId',
  'lineage',
] as const

/** A top-level run that has ended, and did not succeed. */
export type Earlier = Pick<Run, (typeof EARLIER)[number]>

export const EARLIER_COLUMNS = selectList(RunHistory, ...EARLIER)

export type RetryPlan =
  | { kind: 'fire'; retried: NonNullable<Firing['retried']> }
  /** That run is its retry, or has carried out its occurrence. */
  | { kind: 'covered'; by: string }
  | { kind: 'refused'; refusal: Refusal }

const wasAdmitted = ({ status }: Earlier) => status !== 'SKIPPED' && status !== 'REJECTED'

/** The occurrence of a record that nothing has carried out, unless a backfill or another record's retry has. */
export const openOccurrenceOf = (run: Earlier) =>
  !wasAdmitted(run) && isTimed(run) && run.occurrenceCount === 1 ? spansOf(run)[0]![0] : null

export async function planRetries(uow: UnitOfWork, runs: Earlier[]): Promise<RetryPlan[]> {
  const covering = new Map([...(await coveringRuns(uow, runs)), ...(await retriesOf(uow, runs))])
  const isSameTarget = await sameTargets(uow, runs)
  const parents = await withChildren(uow, runs)
  const superseded = await supersededAmong(uow, runs.filter(isSameTarget))
  return runs.map((earlier): RetryPlan => {
    const by = covering.get(earlier.id)
    if (by) return { kind: 'covered', by }
    const obstacle = superseded.get(earlier.id) ?? forBackfillAlone(earlier)
    if (obstacle) return { kind: 'refused', refusal: conflict(['id'], obstacle) }
    return {
      kind: 'fire',
      retried: { earlier, isSameTarget: isSameTarget(earlier), hasChildren: parents.has(earlier.id) },
    }
  })
}

/** Occurrences that a calendar made into one run are retried as that run, which a backfill takes as covering them. */
function forBackfillAlone(run: Earlier): string | null {
  if (run.occurrenceCount === 1 || wasAdmitted(run) || run.lineage) return null
  const spans = spansOf(run)
  return `The record stands for ${run.occurrenceCount} occurrences that never ran. Backfill from ${instant(spans[0]![0])} to ${instant(spans.at(-1)![1])} instead.`
}

async function retriesOf({ tx, configCache, activities }: UnitOfWork, all: Earlier[]) {
  // An activity's latest run has none.
  const runs = all.filter(({ id, activityId }) => activities.get(activityId)!.state.lastRunId !== id)
  if (runs.length === 0) return []
  const rows = await tx.query<{ id: string; of: string }>(
    inBoth(configCache, ({ from }) => `select id, retry_of as of from ${from} r where retry_of = any($1::uuid[])`),
    [
      binaryArray(
        'uuid',
        runs.map(({ id }) => id),
      ),
    ],
  )
  return rows.map((row) => [row.of, row.id] as const)
}

const isAt = (at: string) => `covers_until is null and scheduled_at = ${fromMillis(at)}`
const isAround = (at: string, time = fromMillis(at)) =>
  `covers_until >= ${time} and scheduled_at <= ${time} + interval '${SHIFT_REACH} ms'
   and coalesce(originals::jsonb @> to_jsonb(${at}), scheduled_at <= ${time})`

/** A run's own earlier tries do not count. */
async function coveringRuns({ tx, configCache }: UnitOfWork, runs: Earlier[]) {
  const open = runs.filter((run) => openOccurrenceOf(run) !== null)
  if (open.length === 0) return []
  const owners = {
    activityId: ['uuid', open.map((run) => run.activityId)],
    original: ['text', open.map(originalRunIdOf)],
    at: ['bigint', open.map(openOccurrenceOf)],
  } as const
  const rows = await select<{ place: number; id: string }>(tx, (bind) => {
    // Each is one range of an index. Citus refuses a union inside `forEachOwner`.
    const parts = [isAt, isAround].map((covers) =>
      inBoth(configCache, (table) =>
        forEachOwner(
          table,
          bind,
          owners,
          ({
            activityId,
            original,
            at,
          }) => `select id from ${table.from} r where activity_id = ${activityId} and ${COVERS}
            and coalesce(lineage ->> 'originalRunId', id::text) <> ${original} and ${covers(at)}`,
        ),
      ),
    )
    return `${parts.join(' union all ')} order by id`
  })
  return rows.map(({ place, id }) => [open[place]!.id, id] as const)
}

/** Tells whether a run's activity still has the target that it had. */
async function sameTargets({ tx, activities }: UnitOfWork, runs: Earlier[]) {
  const revisionOf = (run: Earlier) => activities.get(run.activityId)!.state.revision
  const keyOf = ({ activityId, revision }: Pick<Run, 'activityId' | 'revision'>) => `${activityId} ${revision}`
  const revised = [
    ...new Map(runs.filter((run) => run.revision !== revisionOf(run)).map((run) => [keyOf(run), run])).values(),
  ]
  const rows =
    revised.length === 0
      ? []
      : await tx.query<Pick<Run, 'activityId' | 'revision'>>(
          `select k.activity_id as "activityId", k.revision
           from unnest($1::uuid[], $2::int[], $3::int[]) k(activity_id, revision, present)
           join revision old using (activity_id, revision)
           join revision new on new.activity_id = k.activity_id and new.revision = k.present
           where (old.definition -> 'target')::jsonb = (new.definition -> 'target')::jsonb`,
          [revised.map((run) => run.activityId), revised.map((run) => run.revision), revised.map(revisionOf)],
        )
  const same = new Set(rows.map(keyOf))
  return (run: Earlier) => run.revision === revisionOf(run) || same.has(keyOf(run))
}

async function withChildren({ tx, configCache }: UnitOfWork, runs: Earlier[]): Promise<Set<string>> {
  const parents = runs.filter(({ childCount }) => childCount !== null)
  if (parents.length === 0) return new Set()
  const owners = {
    id: ['uuid', parents.map((run) => run.id)],
    activityId: ['uuid', parents.map((run) => run.activityId)],
  } as const
  const rows = await select<{ place: number }>(tx, (bind) =>
    inBoth(configCache, (table) =>
      forEachOwner(
        table,
        bind,
        owners,
        ({ id, activityId }) =>
          `select id from ${table.from} r where parent_id = ${id} and activity_id = ${activityId} and cause <> 'NOTICE' limit 1`,
      ),
    ),
  )
  return new Set(rows.map(({ place }) => parents[place]!.id))
}

async function supersededAmong({ tx, configCache, activities }: UnitOfWork, runs: Earlier[]) {
  const pinned = runs.filter(({ commitSha }) => commitSha !== null)
  const kindOfRun = (run: Earlier) => kindOf(activities.get(run.activityId)!.definition.target)
  const messages = new Map<string, string>()
  for (const kind of new Set(pinned.map(kindOfRun))) {
    const own = pinned.filter((run) => kindOfRun(run) === kind)
    for (const [id, message] of (await kind.superseded?.(own, { sql: tx, configCache })) ?? [])
      messages.set(id, message)
  }
  return messages
}
