import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import { type LockedActivity, settleBeforeEdit, type UnitOfWork } from '../../engine/index.js'
import type { Definition } from '../../model/definition.js'
import type { UpdateActivityInput } from '../../model/inputs.js'
import { conflict, within } from '../../model/refusal.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { linkFollowers } from './link-followers.js'
import { loadNamed } from './load-named.js'
import { holdsAPlace, openActivity } from './open.js'
import { readDefinition } from './read-definition.js'
import { changedFields, revise } from './save.js'

/** Returns the fields that changed. With none, nothing happens. */
export async function redefine(
  uow: UnitOfWork,
  caller: Caller,
  activity: LockedActivity,
  definition: Definition,
  field: string[],
): Promise<string[]> {
  await linkFollowers(uow, [{ activity, definition, caller, field }])
  const fields = changedFields(activity.definition, definition)
  if (fields.length === 0) return fields
  await settleBeforeEdit(uow, [activity])
  await revise(uow, caller, [{ activity, definition, field }])
  if (holdsAPlace(activity)) await checkEnvelopes(uow, [activity])
  return fields
}

export function updateActivity(
  app: App,
  caller: Caller,
  { id, input }: { id: string; input: UpdateActivityInput },
): Promise<{ scheduledActivity: ActivityView }> {
  return mutate(app, caller, { operation: 'updateScheduledActivity', activityId: id }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, id, ['id'])
    const { state, definition: stored } = activity
    if ((input.expectedRevision ?? state.revision) !== state.revision) {
      throw conflict(
        ['input', 'expectedRevision'],
        `The activity is at revision ${state.revision}, not ${input.expectedRevision}: somebody has changed it. Read it again, and redo your change.`,
      )
    }
    await loadNamed(uow, caller, [input], [stored])
    const definition = within(['input'], () =>
      readDefinition(
        { configCache: uow.configCache, credentials: uow.credentials, caller, now: uow.now },
        input,
        stored,
        stored,
      ),
    )
    const fields = await redefine(uow, caller, activity, definition, ['input'])
    audit.changes = { revision: state.revision, fields }
    return { scheduledActivity: activity.view }
  })
}
