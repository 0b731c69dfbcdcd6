// The service that turns the matches of trigger events into firings. An activity's lock keeps its events in order.
import { type Owned, readOwnerships } from '../../access/ownerships.js'
import { ROW_BYTES, StorageQuota } from '../../access/storage-quota.js'
import { selectList } from '../../db/entities/column.js'
import { type TriggerEvent, TriggerMatch } from '../../db/entities/messages.js'
import { ownerOf } from '../../model/definition.js'
import { quoted } from '../../model/text.js'
import { isFiredBy } from '../../triggers/event-reach.js'
import { followsEnd, isRunEnd, seesSource } from '../../triggers/run-ends.js'
import { moveOn, reachedMaximum, review } from '../activity/enable-disable.js'
import { treatmentOf } from '../activity/occurrences.js'
import { admit, prepareAdmission } from '../admission/admit.js'
import { type Firing, openFiring, refuse } from '../firing/create-run.js'
import type { Runtime } from '../runtime.js'
import { type Batch, Batches } from '../unit-of-work/batches.js'
import { BATCH_BYTES } from '../unit-of-work/documents.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const BATCH = { firings: 2000, ms: 100 }
const MATCH = selectList(TriggerMatch, 'arrival', 'activityId', 'eventId')

export class EventFirer {
  private readonly batches: Batches

  constructor(private readonly runtime: Runtime) {
    this.batches = new Batches(runtime, BATCH.firings, 'An activity could not be fired for a trigger event')
  }

  async step(): Promise<number | null> {
    return (await this.batches.transact(fireBatch)) ? this.runtime.clock.now() : null
  }
}

/** Returns whether there may be more. */
async function fireBatch(uow: UnitOfWork, { limit, except, pick }: Batch): Promise<boolean> {
  const { tx, documents } = uow
  const first = await tx.query<TriggerMatch & { bytes: number }>(
    `select ${MATCH}, (select bytes from trigger_event where id = event_id)
     from trigger_match where activity_id <> all($2::uuid[]) order by arrival, activity_id limit $1`,
    [limit, except],
  )
  if (first.length === 0) return false
  const eventIds = new Set<string>()
  let bytes = 0
  const fitting = first.filter((match) => {
    if (!eventIds.has(match.eventId) && (bytes += match.bytes) <= BATCH_BYTES / 2) eventIds.add(match.eventId)
    return eventIds.has(match.eventId)
  })
  const activityIds = [...new Set(fitting.map(({ activityId }) => activityId))]
  pick(activityIds)
  const activities = await uow.lockActivities(activityIds)
  // Another server may have fired some while this one waited for the locks.
  const matches = await tx.query<TriggerMatch>(
    `select ${MATCH}
     from unnest($1::bigint[], $2::uuid[]) m(arrival, activity_id) join trigger_match using (arrival, activity_id) order by 1, 2`,
    keysOf(fitting),
  )
  await documents.readEvents([...eventIds])
  await uow.credentials.load([...eventIds].flatMap((id) => documents.event(id)?.publisher ?? []))
  for (const activity of activities) review(uow, activity)
  await prepareAdmission(uow, activities)
  const sources = await sourcesOf(uow, activities)
  const until = performance.now() + BATCH.ms
  const fired: TriggerMatch[] = []
  for (const match of matches) {
    fireFor(uow, uow.activities.get(match.activityId), documents.event(match.eventId)!, sources)
    fired.push(match)
    if (uow.isFull || performance.now() > until) break
  }
  tx.defer({
    text: `delete from trigger_match t using unnest($1::bigint[], $2::uuid[]) m(arrival, activity_id)
      where t.arrival = m.arrival and t.activity_id = m.activity_id`,
    values: keysOf(fired),
  })
  return fired.length < first.length || first.length === limit
}

async function sourcesOf({ tx }: UnitOfWork, activities: LockedActivity[]): Promise<Map<string, Owned>> {
  const ids = activities.flatMap(({ definition: { schedule } }) => (schedule.kind === 'AFTER' ? schedule.sourceId : []))
  return ids.length === 0 ? new Map() : readOwnerships(tx, ids)
}

const keysOf = (matches: TriggerMatch[]) => [
  matches.map(({ arrival }) => arrival),
  matches.map(({ activityId }) => activityId),
]

/** An event that came before `endAt` counts even if its turn comes only afterwards. */
function takes(activity: LockedActivity, { receivedAt }: TriggerEvent): boolean {
  const { disabledReason } = activity.state
  if (disabledReason !== 'EXHAUSTED') return disabledReason === null
  return receivedAt <= (activity.definition.endAt ?? -Infinity) && !reachedMaximum(activity)
}

function fireFor(
  uow: UnitOfWork,
  activity: LockedActivity | undefined,
  event: TriggerEvent,
  sources: Map<string, Owned>,
): void {
  if (!activity || !takes(activity, event)) return
  const { definition } = activity
  const { id, source, type, payload, receivedAt } = event
  const after = definition.schedule.kind === 'AFTER' ? definition.schedule : null
  // An edit may have come between the match and now.
  const isMeant = isRunEnd(event) ? after !== null && followsEnd(after, event) : isFiredBy(uow, event, definition)
  if (receivedAt < (definition.startAt ?? -Infinity) || !isMeant) return
  if (after && !seesSource(uow.credentials, definition, sources.get(after.sourceId))) {
    const message = `It runs as ${ownerOf(definition)}${definition.agentId ? "'s agent" : ''}, who may no longer see ${quoted(after.key)}.`
    // Without the event, whose payload the record would show.
    return void refuse(
      uow,
      openFiring(uow, activity, { cause: 'AFTER', scheduledAt: receivedAt }),
      'FORBIDDEN',
      message,
    )
  }
  if (!event.reachesAll) StorageQuota.of(uow, event.publisher)?.charge(ROW_BYTES)
  const firing: Firing = {
    cause: after ? 'AFTER' : 'EVENT',
    scheduledAt: receivedAt,
    event: { id, source, type, payload },
  }
  const treatment = treatmentOf(uow.configCache, definition, null, receivedAt)
  if (treatment.kind === 'skip') refuse(uow, openFiring(uow, activity, firing), treatment.reason, treatment.message)
  else admit(uow, activity, firing)
  moveOn(uow, activity)
}
