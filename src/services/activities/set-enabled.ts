import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import {
  type Change,
  disable,
  enable,
  firstOccurrence,
  hasFuture,
  type LockedActivity,
  reachedMaximum,
  settleBeforeEdit,
  type UnitOfWork,
} from '../../engine/index.js'
import type { Optional } from '../../model/inputs.js'
import { invalid } from '../../model/refusal.js'
import { instant, readText } from '../../model/text.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { holdsAPlace, openActivity } from './open.js'

/** Enables a disabled activity. Returns false, and changes nothing, if it has nothing left to fire. */
export function switchOn(uow: UnitOfWork, activity: LockedActivity, username: string): boolean {
  const next = firstOccurrence(activity, uow.now)
  if (!hasFuture(activity, next, uow.now)) return false
  enable(uow, activity, next, { username })
  return true
}

/** Returns whether anything changed. */
export function switchOff(uow: UnitOfWork, activity: LockedActivity, change: Change): boolean {
  const { disabledReason, disabledUntil, disabledNote } = activity.state
  const { until = null, note = null } = change
  if (
    disabledReason === 'EXHAUSTED' ||
    (disabledReason === 'BY_USER' && disabledUntil === until && disabledNote === note)
  )
    return false
  disable(uow, activity, 'BY_USER', change)
  return true
}

function exhausted(activity: LockedActivity) {
  const why = reachedMaximum(activity)
    ? `it has fired its maximumRunCount of ${activity.definition.maximumRunCount}`
    : 'its schedule has no occurrence left'
  return invalid(
    ['enabled'],
    `The activity is exhausted: ${why}. An update that gives it a future enables it, and runNow runs it once.`,
  )
}

export function checkUntil({ now }: UnitOfWork, enabled: boolean, until: number | null): void {
  if (until === null) return
  if (enabled) throw invalid(['until'], '`until` ends a pause. Give it with enabled: false.')
  if (until <= now) throw invalid(['until'], `${instant(until)} has passed. Give an instant in the future.`)
}

export function setEnabled(
  app: App,
  caller: Caller,
  {
    id,
    enabled,
    until = null,
    note = null,
  }: { id: string; enabled: boolean } & Optional<{ until: number; note: string }>,
): Promise<{ scheduledActivity: ActivityView }> {
  return mutate(app, caller, { operation: 'setEnabled', activityId: id }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, id, ['id'])
    const { username } = caller
    checkUntil(uow, enabled, until)
    await settleBeforeEdit(uow, [activity])
    const heldAPlace = holdsAPlace(activity)
    if (until !== null && activity.state.disabledReason === 'EXHAUSTED') throw exhausted(activity)
    if (!enabled) switchOff(uow, activity, { username, until, note: note && readText(note, ['note']) })
    else if (activity.state.disabledReason !== null && !switchOn(uow, activity, username)) throw exhausted(activity)
    if (holdsAPlace(activity) && (enabled || !heldAPlace)) await checkEnvelopes(uow, [activity])
    audit.changes = { enabled, until: until && instant(until) }
    return { scheduledActivity: activity.view }
  })
}
