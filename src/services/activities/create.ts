import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { conflict, notFound, within } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import type { App } from '../app.js'
import { earlierCall } from '../audit/idempotency.js'
import { guarded, mutate, type Work } from '../mutate.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { mutateShared } from '../shared-commit.js'
import { Creators, needsNewUser } from './creators.js'
import { linkFollowers } from './link-followers.js'
import { loadNamed } from './load-named.js'
import { readActivities } from './read.js'
import { readNewDefinition } from './read-definition.js'
import { addActivity, draftActivity } from './save.js'
import { maySearchLong, searchAhead } from './search-ahead.js'

type Payload = { scheduledActivity: ActivityView; deduplicated?: boolean }

export const isKeyTaken = (error: unknown) => (error as { constraint?: string }).constraint === 'activity_key'

const keyTaken = (key: string) =>
  conflict(
    ['input', 'key'],
    `You already have an activity with the key ${quoted(key)} in this node. Update it, or use applyScheduledActivities.`,
  )

export async function createActivity(
  app: App,
  caller: Caller,
  { input, idempotencyKey }: { input: CreateActivityInput; idempotencyKey?: string | null },
): Promise<Payload> {
  const changesConfig = input.createdFor != null && (await needsNewUser(app, caller, [input]))
  const mutation = { operation: 'createScheduledActivity', changesConfig }
  if (maySearchLong(input)) await guarded(app, caller, mutation, () => searchAhead(app, input))
  const work: Work<Payload | { earlierId: string }> = async (uow, audit) => {
    const earlier = await earlierCall(uow, audit, idempotencyKey)
    if (earlier) {
      audit.changes = { deduplicated: true }
      return { earlierId: (audit.activityId = earlier.activityId!) }
    }
    const { configCache, credentials, now, tx } = uow
    const creators = new Creators(uow, caller, mutation.operation)
    const creator = await creators.of(input, ['input'])
    await loadNamed(uow, creator, [input], [])
    const enabled = input.enabled ?? true
    const activity = within(['input'], () =>
      draftActivity(uow, readNewDefinition({ configCache, credentials, caller: creator, now }, input), enabled),
    )
    const { nodePath, key } = activity.definition
    // The unique index keeps each agent's keys apart, but to their user they are all one set.
    if (key !== undefined && caller.agentId === null && app.credentialCache.hasAgents) {
      const taken = 'select from activity where node_path = $1 and key = $2 and created_by = $3 and deleted_at is null'
      if ((await tx.query(taken, [nodePath, key, creator.username])).length > 0) throw keyTaken(key)
    }
    await linkFollowers(uow, [{ activity, definition: activity.definition, caller: creator, field: ['input'] }])
    if (enabled) await checkEnvelopes(uow, [activity])
    addActivity(uow, caller, activity)
    creators.charge(creator, activity)
    audit.activityId = activity.id
    audit.changes = { revision: 1, nodePath, ...(creator !== caller && { createdFor: creator.username }) }
    return { scheduledActivity: activity.view }
  }
  // Quotas are checked against what is written, so a create that has any cannot share its transaction. Nor can one
  // that takes the lock of an idempotency key, or of the activity that it follows.
  const unlimited =
    caller.isAdmin &&
    (input.runAs ?? input.agentId ?? input.createdFor ?? idempotencyKey ?? input.schedule?.after) == null &&
    app.configCache.quotas.size === 0
  const done = await (unlimited ? mutateShared : mutate)(app, caller, mutation, work).catch((error: unknown) =>
    isKeyTaken(error)
      ? guarded(app, caller, mutation, () => Promise.reject(keyTaken(input.key!)))
      : Promise.reject(error),
  )
  if (!('earlierId' in done)) return done
  const [first] = await readActivities(app, caller, [done.earlierId])
  if (!first) throw notFound(['idempotencyKey'], `activity ${done.earlierId} any more, which this key created`)
  return { scheduledActivity: first, deduplicated: true }
}
