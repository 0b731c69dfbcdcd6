import type { Caller } from '../../access/caller.js'
import { lowestIdAt } from '../../db/ids.js'
import { inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import { prepareAdmission, repeatsChildren, RUNS_PER_READ, type UnitOfWork } from '../../engine/index.js'
import { ACTIVE_STATUSES, RunStatus } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { lockSeenActivities } from '../activities/open.js'
import type { App } from '../app.js'
import { type BulkArgs, type BulkResult, mutateMany, type Tally } from '../bulk.js'
import { isIdKey, type Keyset } from '../paging.js'
import { auditedRunFilter, readRunFilter, type RunFilter, statusesAmong } from './filter.js'
import { fireRetry, hasDocument, inputRefusal, readDocuments } from './fire-retry.js'
import { fewActivities, matchingSql, newestRunsSql } from './newest.js'
import { type Earlier, EARLIER_COLUMNS, openOccurrenceOf, planRetries } from './retry-plans.js'

const RETRYABLE = Object.values(RunStatus).filter((each) => each !== 'SUCCEEDED' && !ACTIVE_STATUSES.includes(each))

/** The last run that was dealt with, and the newest that the first call could have reached. */
type Place = [after: string, through: string]

const OLDEST: Keyset<Place> = {
  name: 'retries',
  isKey: (key): key is Place => Array.isArray(key) && key.length === 2 && key.every(isIdKey),
}

/** Oldest first, since an activity's retries take their turns in the order in which they are fired. */
export function retryRuns(app: App, caller: Caller, args: { filter: RunFilter } & BulkArgs): Promise<BulkResult> {
  return mutateMany<Earlier, Place>(app, caller, 'retryRuns', args, () => {
    const given = readRunFilter(args.filter)
    const statuses = statusesAmong(given, RETRYABLE, 'retried') ?? ['FAILED', 'TIMED_OUT']
    const filter = { ...given, statuses, retried: given.retried ?? false }
    let through: string | undefined
    return {
      changes: { filter: auditedRunFilter(given) },
      keyset: OLDEST,
      keyOf: ({ id }) => [id, through!],
      async find({ tx }, place, limit) {
        const search = { caller, filter, few: await fewActivities(tx, caller, filter), after: undefined, limit: 1 }
        through = place?.[1] ?? (await select<Earlier>(tx, (bind) => newestRunsSql(app, search, bind)))[0]?.id
        if (through === undefined) return []
        return select<Earlier>(tx, (bind) => {
          const inRange = `r.id > ${bind(place?.[0] ?? lowestIdAt(0))} and r.id <= ${bind(through)}`
          // Each status is one range of an index.
          const parts = statuses.map((status) =>
            inBoth(app.configCache, (table) => {
              const matching = matchingSql({ ...search, filter: { ...filter, statuses: [status] } }, table, bind)
              return `select ${EARLIER_COLUMNS} from ${table.from} r where ${matching} and ${inRange} order by r.id limit ${limit}`
            }),
          )
          return `${parts.join(' union all ')} order by id limit ${limit}`
        })
      },
      change: (uow, runs, tally) => retryAll(uow, caller, runs, tally),
    }
  })
}

/** A run that admission would reject is left without a retry, so that the same call takes it once there is room. */
async function retryAll(uow: UnitOfWork, caller: Caller, all: Earlier[], tally: Tally): Promise<void> {
  const activities = await lockSeenActivities(
    uow,
    caller,
    all.map(({ activityId }) => activityId),
  )
  const runs = all.filter(({ activityId }) => activities.has(activityId))
  const plans = new Map((await planRetries(uow, runs)).map((plan, index) => [runs[index], plan]))
  await prepareAdmission(uow, [...activities.values()])
  const unread = runs.filter(hasDocument)
  const carriedOut = new Set<string>()
  let inputs = new Map<string, Json>()
  for (const run of all) {
    if (run === unread[0]) inputs = await readDocuments(uow, unread.splice(0, RUNS_PER_READ))
    if ((uow.isFull && tally.examined > 0) || !tally.takeNext()) return
    const plan = plans.get(run)
    const at = openOccurrenceOf(run)
    if (!plan || plan.kind === 'covered' || (at !== null && carriedOut.has(`${run.activityId} ${at}`))) continue
    const input = inputs.get(run.id) ?? null
    const refusal = plan.kind === 'refused' ? plan.refusal : inputRefusal(uow, caller, run, input)
    if (plan.kind === 'refused' || refusal) {
      tally.refuse(`Run ${run.id}: ${refusal!.message}`)
      continue
    }
    const retry = fireRetry(uow, run, { input, retried: plan.retried, isTentative: true })
    if (retry.row.status === 'REJECTED') {
      tally.refuse(`Run ${run.id}: ${retry.row.message}`)
      continue
    }
    tally.count += 1
    if (at !== null) carriedOut.add(`${run.activityId} ${at}`)
    // The inputs that a fan-out repeats are read as the unit of work is written.
    if (repeatsChildren(retry)) uow.documents.bytes += LIMITS.requestBytes
  }
}
