import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { Confirmation } from '../../db/entities/accounts.js'
import {
  cancel,
  disable,
  type Ledger,
  type LockedActivity,
  mayHaveBegun,
  openActiveRuns,
  settleBeforeEdit,
} from '../../engine/index.js'
import type { App } from '../app.js'
import { requestConfirmation } from '../confirmations/request.js'
import { mutate } from '../mutate.js'
import { openActivity } from './open.js'

/** Deletes activities. Their runs stay: queued ones are cancelled, and those that have begun finish. */
export async function retireAll(ledger: Ledger, all: LockedActivity[], username: string): Promise<void> {
  const { now } = ledger
  const activities = all.filter(({ state }) => state.disabledReason !== 'DELETED')
  if (activities.length === 0) return
  await settleBeforeEdit(ledger, activities)
  await openActiveRuns(
    ledger,
    activities.filter(({ state }) => state.activeRuns > 0),
  )
  for (const activity of activities) {
    for (const run of activity.active) {
      if (run.row.status === 'QUEUED' && !mayHaveBegun(ledger, run))
        cancel(ledger, run, { message: 'Its activity was deleted.' })
    }
    disable(ledger, activity, 'DELETED', { username })
    activity.row &&= { ...activity.row, updatedAt: now, deletedAt: now }
  }
  await ledger.tx.query(
    `update activity set deleted_at = ${fromMillis('$2')}, updated_at = ${fromMillis('$2')} where id = any($1::uuid[])`,
    [activities.map(({ id }) => id), now],
  )
}

export const retire = (ledger: Ledger, activity: LockedActivity, username: string) =>
  retireAll(ledger, [activity], username)

export function deleteActivity(
  app: App,
  caller: Caller,
  { id }: { id: string },
): Promise<{ scheduledActivity: ActivityView; confirmation: Confirmation | null }> {
  return mutate(app, caller, { operation: 'deleteScheduledActivity', activityId: id }, async (ledger, audit) => {
    const activity = await openActivity(ledger, caller, id, ['id'])
    if (caller.agentId !== null) {
      const confirmation = await requestConfirmation(ledger, caller, activity.id, activity.state.revision, 'DELETE')
      audit.changes = { confirmationId: confirmation.id }
      return { scheduledActivity: activity.view, confirmation }
    }
    await retire(ledger, activity, caller.username)
    return { scheduledActivity: activity.view, confirmation: null }
  })
}
