import type { Caller } from '../../access/caller.js'
import { allOf, select } from '../../db/select.js'
import { type LockedActivity, settleBeforeEdit } from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { type JsonObject, withoutBlanks } from '../../model/json.js'
import { instant, readText } from '../../model/text.js'
import type { App } from '../app.js'
import { type BulkArgs, type BulkResult, mutateMany } from '../bulk.js'
import { isIdKey } from '../paging.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { type ActivityFilterInput, filterSql, readActivityFilter } from './filter.js'
import { lockSeenActivities } from './open.js'
import { seesActivitySql } from './read.js'
import { checkUntil, switchOff, switchOn } from './set-enabled.js'

type Args = { filter: ActivityFilterInput; enabled: boolean } & Optional<{ until: number; note: string }> & BulkArgs

/** A pause of many must not end sooner one that somebody set for a reason of its own. */
const wouldFireBefore = ({ state }: LockedActivity, until: number | null) =>
  state.disabledReason === null || (state.disabledUntil ?? Infinity) < (until ?? Infinity)

/** Newest first, so that it never reaches an activity that was created after its first call. */
export function setEnabledMany(app: App, caller: Caller, args: Args): Promise<BulkResult> {
  const { enabled, until = null } = args
  return mutateMany<{ activityId: string }, string>(app, caller, 'setEnabledMany', args, (uow) => {
    const { username } = caller
    const filter = readActivityFilter(args.filter)
    const note = args.note ? readText(args.note, ['note']) : null
    checkUntil(uow, enabled, until)
    const search = filter.search && args.filter.search!.trim()
    return {
      changes: { filter: withoutBlanks<JsonObject>({ ...filter, search }), enabled, until: until && instant(until) },
      keyset: { name: 'enablings', isKey: isIdKey },
      keyOf: ({ activityId }) => activityId,
      find: ({ tx }, after, limit) =>
        select(tx, (bind) => {
          const mayChange = enabled
            ? "s.disabled_reason not in ('EXHAUSTED', 'DELETED')"
            : '(s.disabled_reason is null or s.disabled_until is not null)'
          const condition = allOf(
            seesActivitySql(caller, bind),
            filterSql(filter, bind),
            mayChange,
            after && `a.id < ${bind(after)}`,
          )
          return `select a.id as "activityId" from activity a join activity_state s using (id)
            where ${condition} order by a.id desc limit ${limit}`
        }),
      async change(_uow, found, tally) {
        const activities = await lockSeenActivities(
          uow,
          caller,
          found.map(({ activityId }) => activityId),
        )
        await settleBeforeEdit(uow, [...activities.values()])
        const changed: LockedActivity[] = []
        for (const { activityId } of found) {
          if (!tally.takeNext()) break
          const activity = activities.get(activityId)
          if (!activity) continue
          const isChanged = enabled
            ? activity.state.disabledReason !== null && switchOn(uow, activity, username)
            : wouldFireBefore(activity, until) && switchOff(uow, activity, { username, until, note })
          if (isChanged) changed.push(activity)
        }
        if (enabled) await checkEnvelopes(uow, changed)
        tally.count = changed.length
      },
    }
  })
}
