import type { Caller } from '../../access/caller.js'
import { Activity } from '../../db/entities/activity.js'
import type { Workflow } from '../../db/entities/config.js'
import type { UnitOfWork } from '../../engine/index.js'
import type { Optional, ScheduleInput } from '../../model/inputs.js'
import { placed, Refusal } from '../../model/refusal.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { retireAll } from './delete.js'
import { linkFollowers } from './link-followers.js'
import { loadNamed } from './load-named.js'
import { openActivities } from './open.js'
import { nodePathOf, readDefinition, readNewDefinition } from './read-definition.js'
import { addActivity, draftActivity } from './save.js'
import { redefine } from './update.js'

export type InlineScheduleInput = { schedule: ScheduleInput } & Optional<{
  timeZone: string
  nodePath: string
  input: unknown
}>

/** Creates, changes or, given null, deletes the workflow's own scheduled activity. Returns whether anything changed. */
export async function saveInlineSchedule(
  uow: UnitOfWork,
  caller: Caller,
  workflow: Workflow,
  given: InlineScheduleInput | null,
): Promise<boolean> {
  const found = await uow.tx.em.find(Activity, { inlineOf: workflow.code, deletedAt: null }, { fields: ['id'] })
  const stored = await openActivities(
    uow,
    caller,
    found.map(({ id }) => id),
    [],
  )
  if (given === null) {
    await retireAll(uow, stored, caller.username)
    return stored.length > 0
  }
  const { schedule, timeZone, nodePath, input } = given
  const fields = { schedule, timeZone, target: { workflow: { code: workflow.code, input } } }
  const reading = {
    configCache: uow.configCache,
    credentials: uow.credentials,
    caller,
    now: uow.now,
  }
  await loadNamed(
    uow,
    caller,
    [],
    stored.map(({ definition }) => definition),
  )
  try {
    const [activity] = stored
    const path = nodePath === undefined && activity ? activity.definition.nodePath : nodePathOf({ nodePath })
    if (activity?.definition.nodePath === path) {
      const { definition } = activity
      const kept = input === undefined ? { ...fields, target: undefined } : fields
      return (
        (await redefine(uow, caller, activity, readDefinition(reading, kept, definition, definition), [])).length > 0
      )
    }
    // An activity never leaves its node, so one in another node is a new one.
    await retireAll(uow, stored, caller.username)
    const created = draftActivity(
      uow,
      readNewDefinition(reading, { ...fields, nodePath: path, name: workflow.name ?? workflow.code }),
      true,
    )
    await linkFollowers(uow, [{ activity: created, definition: created.definition, caller, field: [] }])
    created.row!.inlineOf = workflow.code
    await checkEnvelopes(uow, [created])
    addActivity(uow, caller, created)
    return true
  } catch (error) {
    const inTarget = error instanceof Refusal && error.field[0] === 'target'
    throw placed(['schedule'], inTarget ? new Refusal(error.code, error.field.slice(2), error.message) : error)
  }
}
