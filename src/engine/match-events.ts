// The duty that turns stored trigger events into firings, in the order of their arrival.
import type { TriggerEvent } from '../db/entities/messages.js'
import { tables } from '../db/tables.js'
import { admit, prepareAdmission } from './admit.js'
import { type Firing, openFiring, refuse } from './firing.js'
import type { Ledger } from './ledger.js'
import type { LockedActivity } from './locked-activity.js'
import type { Runtime } from './runtime.js'
import { moveOn } from './settle.js'
import { matchTriggers } from './sql/match-triggers.js'
import { review } from './standing.js'
import { treatmentOf } from './timeline.js'
import { transact } from './transact.js'

const EVENTS_PER_BATCH = 100
const FIRINGS_PER_BATCH = 5000

export async function matchEvents(runtime: Runtime): Promise<number | null> {
  const matched = await transact(runtime, {}, async (ledger) => {
    const { tx } = ledger
    await tx.query("select pg_advisory_xact_lock(hashtext('punctual events'))")
    const events = await tx.query<TriggerEvent>(
      `select ${tables.triggerEvent.select('e')} from trigger_event e where not matched order by arrival limit ${EVENTS_PER_BATCH}`,
    )
    if (events.length === 0) return 0
    const all = await matchTriggers(tx, events)
    // An event is matched whole or not at all.
    const taken = Math.max(1, all[FIRINGS_PER_BATCH]?.index ?? events.length)
    const matches = all.filter(({ index }) => index < taken)
    const activities = await ledger.lockActivities(matches.map(({ id }) => id))
    for (const activity of activities) review(ledger, activity)
    await prepareAdmission(ledger, activities)
    for (const { index, id } of matches) fireFor(ledger, ledger.activities.get(id), events[index]!)
    await tx.query('update trigger_event set matched = true where id = any($1::uuid[])', [
      events.slice(0, taken).map(({ id }) => id),
    ])
    return taken
  })
  return matched > 0 ? runtime.clock.now() : null
}

function fireFor(
  ledger: Ledger,
  activity: LockedActivity | undefined,
  { id, source, type, payload, receivedAt }: TriggerEvent,
): void {
  if (!activity || activity.state.disabledReason !== null) return
  const { definition } = activity
  if (definition.schedule.kind !== 'EVENT' || receivedAt < (definition.startAt ?? -Infinity)) return
  const firing: Firing = { cause: 'EVENT', scheduledAt: receivedAt, event: { id, source, type, payload } }
  const treatment = treatmentOf(ledger.rules, definition, null, receivedAt)
  if (treatment.kind === 'skip')
    refuse(ledger, openFiring(ledger, activity, firing), treatment.reason, treatment.message)
  else admit(ledger, activity, firing)
  moveOn(ledger, activity)
}
