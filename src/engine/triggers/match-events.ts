// The service that finds the activities and the waits that stored trigger events may be for, in the order of their arrival.
import { advisoryKey } from '../../db/advisory-lock.js'
import { tables } from '../../db/bulk/tables.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import type { Transaction } from '../../db/sql.js'
import { findWaitingRuns } from '../../targets/awaited-events.js'
import { findTriggers } from '../../triggers/find-triggers.js'
import type { Runtime } from '../runtime.js'
import { type Batch, Batches, idsOf } from '../unit-of-work/batches.js'

/** Each value in a payload costs an index probe. */
const BATCH = { events: 100, bytes: 256 * 1024, matches: 20_000 }

const ADD_CHECKS = `insert into wait_check (arrival, run_id, activity_id)
  select (select arrival from trigger_event where id = m.event_id), r.id, r.activity_id
  from unnest($1::uuid[], $2::uuid[]) m(event_id, run_id),
    lateral (select id, activity_id from active_run where id = m.run_id offset 0) r`

export class EventMatcher {
  private readonly batches: Batches

  constructor(private readonly runtime: Runtime) {
    this.batches = new Batches(runtime, BATCH.events, 'A trigger event could not be matched')
  }

  async step(): Promise<number | null> {
    const { db, clock, engine } = this.runtime
    const matched = await this.batches.run((batch) => db.transaction((tx) => matchBatch(tx, batch)))
    if (matched.length === 0) return null
    engine.wake('events')
    if (matched.some(({ isAwaited }) => isAwaited)) engine.wake('waits')
    return clock.now()
  }
}

async function matchBatch(tx: Transaction, { limit, except, pick }: Batch): Promise<TriggerEvent[]> {
  // A crash may lose this commit, which is then made again. The commit that fires for it is synced, and this with it.
  await tx.query(
    `select pg_advisory_xact_lock(${advisoryKey("'events'")}), set_config('synchronous_commit', 'off', true)`,
  )
  const events = await tx.query<TriggerEvent>(
    `select ${tables.triggerEvent.select('e')} from (
       select *, sum(bytes) over (order by arrival) - bytes as before from (
         select * from trigger_event where not matched and id <> all($2::uuid[]) order by arrival limit $1
       ) first
     ) e where before < ${BATCH.bytes} order by arrival`,
    [limit, except],
  )
  if (events.length === 0) return events
  pick(idsOf(events))
  const found = await findTriggers(tx, events)
  const waiting = await findWaitingRuns(tx, events)
  // An event is matched whole or not at all.
  const taken = Math.max(1, Math.min(...[found, waiting].map((all) => all[BATCH.matches]?.index ?? events.length)))
  const waits = waiting.filter(({ index }) => index < taken)
  if (waits.length > 0)
    tx.defer({ text: ADD_CHECKS, values: [waits.map(({ index }) => events[index]!.id), idsOf(waits)] })
  const matches = found.filter(({ index }) => index < taken)
  await tx.query(
    `with matched as (update trigger_event set matched = true where id = any($1::uuid[]) returning id, arrival)
     insert into trigger_match (arrival, activity_id, event_id)
     select arrival, activity_id, id from unnest($2::uuid[], $3::uuid[]) m(id, activity_id) join matched using (id)`,
    [idsOf(events.slice(0, taken)), matches.map(({ index }) => events[index]!.id), idsOf(matches)],
  )
  return events.slice(0, taken)
}
