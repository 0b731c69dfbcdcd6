// The one search that ends a wait, whether its event came before it began, since then, or just before its timeout.
import { fromMillis } from '../../db/bulk/table.js'
import { ActiveRun } from '../../db/entities/run.js'
import { timeOfId } from '../../db/ids.js'
import type { Sql } from '../../db/sql.js'
import { type EventPattern, ownerOf } from '../../model/definition.js'
import type { Json } from '../../model/json.js'
import { keptParentsOf } from '../../model/lineage.js'
import { codesOf } from '../../model/node-path.js'
import { hearsWholeProject } from '../../triggers/event-reach.js'
import type { WaitContext, Waiting } from '../contract.js'

export interface EventWaitTarget {
  type: 'WAIT_FOR_EVENT'
  events: EventPattern
  timeout: number
}

/** A `match` that none of so many events meets is rare enough to look up by its values. */
const FEW = 16

// A source can be too long for an index. Ids tell apart what happened in one millisecond.
const IS_HEARD = `e.project_code = w.project and md5(e.source) = md5(w.source) and e.source = w.source
  and (e.received_at, e.id) > (since.at, w."sinceId") and e.received_at <= ${fromMillis('w.until')}
  and (w.type is null or e.type = w.type) and case when e.reaches_all then w."hearsAll" else e.publisher = w.owner end`
const IN_ORDER = 'order by e.received_at, e.id'

// A wait begins before its workflow only once a clock that was ahead has been corrected.
const FIRST_EVENTS = {
  name: 'first-awaited-events',
  text: `select w.index, event.id, event.payload
    from jsonb_to_recordset((select $1::jsonb)) w(index int, project text, source text, type text, match jsonb, owner text,
      "hearsAll" boolean, "sinceId" uuid, "sinceAt" float8, began float8, until float8),
    lateral (select least(${fromMillis('w.began')}, coalesce(${fromMillis('w."sinceAt"')},
      (select fired_at from active_run where id = w."sinceId"))) as at offset 0) since,
    lateral (select array(
      select id from trigger_event e where is_awaited and ${IS_HEARD} ${IN_ORDER} limit ${FEW}) as ids offset 0) earliest,
    lateral (select coalesce(
      (select id from trigger_event e where id = any(earliest.ids) and (w.match is null or payload::jsonb @> w.match)
        ${IN_ORDER} limit 1),
      case when cardinality(earliest.ids) = ${FEW} then (
        select id from (select * from trigger_event where is_awaited and payload::jsonb @> w.match offset 0) e
        where ${IS_HEARD} ${IN_ORDER} limit 1
      ) end) as id offset 0) first,
    lateral (select id, payload from trigger_event where id = first.id offset 0) event`,
}

const MARK = 'update trigger_event set ended_wait = true where id = any($1::uuid[]) and ended_wait is null'

/** For each of the waits' workflows that is a retry and keeps earlier steps, the first run that it goes on from. */
async function resumedRuns({ em }: Sql, waits: Waiting[]): Promise<Map<string | null, string | undefined>> {
  const id = waits.flatMap(({ run }) => (run.cause === 'RETRY' ? run.parentId! : []))
  const parents = id.length === 0 ? [] : await em.find(ActiveRun, { id }, { fields: ['id', 'cause', 'lineage'] })
  return new Map(parents.map((parent) => [parent.id, keptParentsOf(parent).at(-1)]))
}

/** A workflow that an event fired began with that event, however long the firing took, and a retry with what it resumes. */
function beginningOf({ triggerEventId, scheduledAt, parentId }: Waiting['run'], resumed: string | undefined) {
  if (triggerEventId) return { sinceId: triggerEventId, sinceAt: scheduledAt }
  return resumed ? { sinceId: resumed, sinceAt: timeOfId(resumed) } : { sinceId: parentId }
}

export async function endWithFirstEvents(waits: Waiting<EventWaitTarget>[], context: WaitContext): Promise<void> {
  const { sql, credentials } = context
  await credentials.loadOwners(waits.map(({ definition }) => definition))
  const resumed = await resumedRuns(sql, waits)
  const asked = waits.map(({ run, definition, target, expiresAt }, index) => ({
    ...target.events,
    index,
    project: codesOf(run.nodePath).project,
    owner: ownerOf(definition),
    hearsAll: hearsWholeProject(context, definition),
    ...beginningOf(run, resumed.get(run.parentId)),
    began: run.attemptStartedAt,
    until: expiresAt,
  }))
  const found = await sql.query<{ index: number; id: string; payload: Json }>(FIRST_EVENTS, [JSON.stringify(asked)])
  for (const { index, payload } of found) waits[index]!.end({ status: 'SUCCEEDED', output: payload })
  if (found.length > 0) sql.defer({ text: MARK, values: [found.map(({ id }) => id)] })
}
