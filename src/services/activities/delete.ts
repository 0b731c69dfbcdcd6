import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { Confirmation } from '../../db/entities/accounts.js'
import { Activity } from '../../db/entities/activity.js'
import {
  cancel,
  disable,
  type LockedActivity,
  mayHaveBegun,
  openActiveRuns,
  settleBeforeEdit,
  type UnitOfWork,
} from '../../engine/index.js'
import type { App } from '../app.js'
import { requestConfirmation } from '../confirmations/request.js'
import { mutate } from '../mutate.js'
import { checkUnfollowed } from './followers.js'
import { openActivity } from './open.js'

/** Deletes activities. Their runs stay: queued ones are cancelled, and those that have begun finish. */
export async function retireAll(uow: UnitOfWork, all: LockedActivity[], username: string): Promise<void> {
  const { now } = uow
  const activities = all.filter(({ state }) => state.disabledReason !== 'DELETED')
  if (activities.length === 0) return
  await settleBeforeEdit(uow, activities)
  await openActiveRuns(
    uow,
    activities.filter(({ state }) => state.activeRuns > 0),
  )
  for (const activity of activities) {
    for (const run of activity.active) {
      if (run.row.status === 'QUEUED' && !mayHaveBegun(uow, run))
        cancel(uow, run, { message: 'Its activity was deleted.' })
    }
    disable(uow, activity, 'DELETED', { username })
    activity.row &&= { ...activity.row, updatedAt: now, deletedAt: now }
  }
  await uow.tx.em.nativeUpdate(Activity, { id: activities.map(({ id }) => id) }, { updatedAt: now, deletedAt: now })
}

export const retire = (uow: UnitOfWork, activity: LockedActivity, username: string) =>
  retireAll(uow, [activity], username)

export function deleteActivity(
  app: App,
  caller: Caller,
  { id }: { id: string },
): Promise<{ scheduledActivity: ActivityView; confirmation: Confirmation | null }> {
  return mutate(app, caller, { operation: 'deleteScheduledActivity', activityId: id }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, id, ['id'])
    await checkUnfollowed(uow, caller, [activity], ['id'])
    if (caller.agentId !== null) {
      const confirmation = await requestConfirmation(uow, caller, activity.id, activity.state.revision, 'DELETE')
      audit.changes = { confirmationId: confirmation.id }
      return { scheduledActivity: activity.view, confirmation }
    }
    await retire(uow, activity, caller.username)
    return { scheduledActivity: activity.view, confirmation: null }
  })
}
