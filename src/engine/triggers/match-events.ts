// The service that finds the activities which stored trigger events may fire, in the order of their arrival.
import { advisoryKey } from '../../db/advisory-lock.js'
import { tables } from '../../db/bulk/tables.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import type { Transaction } from '../../db/sql.js'
import type { Runtime } from '../runtime.js'
import { type Batch, Batches, idsOf } from '../unit-of-work/batches.js'
import { findTriggers } from './find-triggers.js'

/** Each value in a payload costs an index probe. */
const BATCH = { events: 100, bytes: 256 * 1024, matches: 20_000 }

export class EventMatcher {
  private readonly batches: Batches

  constructor(
    private readonly runtime: Runtime,
    private readonly onMatched: () => void,
  ) {
    this.batches = new Batches(runtime, BATCH.events, 'A trigger event could not be matched')
  }

  async step(): Promise<number | null> {
    const { db, clock } = this.runtime
    const matched = await this.batches.run((batch) => db.transaction((tx) => matchBatch(tx, batch)))
    if (matched === 0) return null
    this.onMatched()
    return clock.now()
  }
}

async function matchBatch(tx: Transaction, { limit, except, pick }: Batch): Promise<number> {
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
  if (events.length === 0) return 0
  pick(idsOf(events))
  const found = await findTriggers(tx, events)
  // An event is matched whole or not at all.
  const taken = Math.max(1, found[BATCH.matches]?.index ?? events.length)
  const matches = found.filter(({ index }) => index < taken)
  await tx.query(
    `with matched as (update trigger_event set matched = true where id = any($1::uuid[]) returning id, arrival)
     insert into trigger_match (arrival, activity_id, event_id)
     select arrival, activity_id, id from unnest($2::uuid[], $3::uuid[]) m(id, activity_id) join matched using (id)`,
    [idsOf(events.slice(0, taken)), matches.map(({ index }) => events[index]!.id), idsOf(matches)],
  )
  return taken
}
