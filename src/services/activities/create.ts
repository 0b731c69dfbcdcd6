import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { CreateActivityInput } from '../../model/inputs.js'
import { conflict, notFound, within } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import type { App } from '../app.js'
import { earlierCall } from '../audit/idempotency.js'
import { guarded, mutate, type Work } from '../mutate.js'
import { checkEnvelopes } from '../quotas/check-envelopes.js'
import { mutateInBatch } from '../shared-commit.js'
import { CREATIONS, hasKeyAlready } from './create-batch.js'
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
  const creation = { caller, input }
  const work: Work<Payload | { earlierId: string }> = async (uow, audit) => {
    const earlier = await earlierCall(uow, audit, idempotencyKey)
    if (earlier) {
      audit.changes = { deduplicated: true }
      return { earlierId: (audit.activityId = earlier.activityId!) }
    }
    const { configCache, credentials, now } = uow
    const creators = new Creators(uow, caller, mutation.operation)
    const creator = await creators.of(input, ['input'])
    await loadNamed(uow, creator, [input], [])
    const enabled = input.enabled ?? true
    const activity = within(['input'], () =>
      draftActivity(uow, readNewDefinition({ configCache, credentials, caller: creator, now }, input), enabled),
    )
    const { nodePath, key } = activity.definition
    if (key !== undefined && caller.agentId === null && (await hasKeyAlready(uow, creation, activity.definition)))
      throw keyTaken(key)
    await linkFollowers(uow, [{ activity, definition: activity.definition, caller: creator, field: ['input'] }])
    if (enabled) await checkEnvelopes(uow, [activity])
    addActivity(uow, caller, activity)
    creators.charge(creator, activity)
    audit.activityId = activity.id
    audit.changes = { revision: 1, nodePath, ...(creator !== caller && { createdFor: creator.username }) }
    return { scheduledActivity: activity.view }
  }
  // These take locks of their own: the config's, an idempotency key's, and that of the activity to follow.
  const isAlone = changesConfig || (idempotencyKey ?? input.schedule?.after) != null
  const creating = isAlone
    ? mutate(app, caller, mutation, work)
    : mutateInBatch(app, caller, mutation, CREATIONS, creation, work)
  const done = await creating.catch((error: unknown) =>
    isKeyTaken(error)
      ? guarded(app, caller, mutation, () => Promise.reject(keyTaken(input.key!)))
      : Promise.reject(error),
  )
  if (!('earlierId' in done)) return done
  const [first] = await readActivities(app, caller, [done.earlierId])
  if (!first) throw notFound(['idempotencyKey'], `activity ${done.earlierId} any more, which this key created`)
  return { scheduledActivity: first, deduplicated: true }
}
