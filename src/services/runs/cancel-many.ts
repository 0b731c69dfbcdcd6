import type { Caller } from '../../access/caller.js'
import { selectList } from '../../db/entities/column.js'
import { ActiveRun } from '../../db/entities/run.js'
import { ACTIVE } from '../../db/run-tables.js'
import { allOf, select } from '../../db/select.js'
import { cancel } from '../../engine/index.js'
import { ACTIVE_STATUSES } from '../../model/enums.js'
import { lockSeenActivities } from '../activities/open.js'
import type { App } from '../app.js'
import { type BulkArgs, type BulkResult, mutateMany } from '../bulk.js'
import { isIdKey } from '../paging.js'
import { auditedRunFilter, readRunFilter, type RunFilter, statusesAmong } from './filter.js'
import { matchingSql } from './newest.js'

type Found = Pick<ActiveRun, 'id' | 'activityId' | 'childCount'>

const COLUMNS = selectList(ActiveRun, 'id', 'activityId', 'childCount')

/** Newest first, so that a run's end gives no turn to one that is about to be cancelled. */
export function cancelRuns(app: App, caller: Caller, args: { filter: RunFilter } & BulkArgs): Promise<BulkResult> {
  return mutateMany<Found, string>(app, caller, 'cancelRuns', args, () => {
    const given = readRunFilter(args.filter)
    const statuses = statusesAmong(given, ACTIVE_STATUSES, 'cancelled') ?? [...ACTIVE_STATUSES]
    const search = { caller, filter: { ...given, statuses }, few: undefined }
    return {
      changes: { filter: auditedRunFilter(given) },
      keyset: { name: 'cancellations', isKey: isIdKey },
      keyOf: ({ id }) => id,
      find: ({ tx }, after, limit) =>
        select<Found>(tx, (bind) => {
          const condition = allOf(matchingSql(search, ACTIVE, bind), after && `r.id < ${bind(after)}`)
          return `select ${COLUMNS} from active_run r where ${condition} order by r.id desc limit ${limit}`
        }),
      async change(uow, found, tally) {
        const activities = await lockSeenActivities(
          uow,
          caller,
          found.map(({ activityId }) => activityId),
          { evenDeleted: true },
        )
        await uow.lockRunsById(found.filter(({ activityId }) => activities.has(activityId)).map(({ id }) => id))
        for (const { id, activityId } of found) {
          if (!tally.takeNext()) return
          const run = uow.runs.get(id)
          // It may have moved on while this waited for the lock.
          if (!run || !activities.has(activityId) || !statuses.includes(run.row.status)) continue
          if (run.row.status === 'CANCELLING') continue
          cancel(uow, run, { message: `It was cancelled by ${caller.username}.` })
          tally.count += 1
        }
      },
    }
  })
}
