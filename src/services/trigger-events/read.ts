import type { Caller } from '../../access/caller.js'
import { isUser, kindOf, permit } from '../../access/permissions.js'
import { tables } from '../../db/bulk/tables.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import type { TriggerEventStatus } from '../../model/enums.js'
import { LIMITS } from '../../model/limits.js'
import type { App } from '../app.js'
import { groupedBy, inOrderOf, readId } from '../ids.js'
import { seesRunSql } from '../runs/read.js'
import { type RunSummary, SUMMARY_COLUMNS } from '../runs/summary.js'
import { type Bind, select } from '../select.js'

const RUNS_OF_EVENT = 'from run r where r.trigger_event_id = e.id and r.parent_id is null'

/** A condition on `trigger_event e`: an event is seen by its publisher, and with any run that it fired. */
function seesEventSql(caller: Caller, bind: Bind): string {
  if (caller.isAdmin) return 'true'
  if (kindOf(caller) === 'worker') return 'false'
  const fired = `exists (select ${RUNS_OF_EVENT} and ${seesRunSql(caller, bind)})`
  return isUser(caller) ? `(e.publisher = ${bind(caller.username)} or ${fired})` : fired
}

/** For each id its event, or null where the caller sees none. */
export async function readTriggerEvents(app: App, caller: Caller, ids: readonly string[]) {
  const rows = await select<TriggerEvent>(
    app.db,
    (bind) => `select ${tables.triggerEvent.select('e')} from trigger_event e
      where e.id = any(${bind([...new Set(ids)])}::uuid[]) and ${seesEventSql(caller, bind)}`,
  )
  return inOrderOf(ids, rows, (event) => event.id)
}

export async function findTriggerEvent(app: App, caller: Caller, args: { id: string }): Promise<TriggerEvent | null> {
  permit(caller, 'triggerEvent')
  const [event = null] = await readTriggerEvents(app, caller, [readId(args.id, ['id'])])
  return event
}

/** For each event those of its first runs that the caller sees, oldest first. */
export async function readRunsOfEvents(app: App, caller: Caller, ids: readonly string[]): Promise<RunSummary[][]> {
  const rows = await select<RunSummary>(
    app.db,
    (bind) => `select run.* from unnest(${bind([...new Set(ids)])}::uuid[]) e(id), lateral (
      select ${SUMMARY_COLUMNS} ${RUNS_OF_EVENT} and ${seesRunSql(caller, bind)} order by r.id limit ${LIMITS.pageSize}
    ) run`,
  )
  return groupedBy(ids, rows, (run) => run.triggerEventId!)
}

/** For each event its status. The events are ones that the caller has been given. */
export async function readEventStatuses(
  app: App,
  _caller: Caller,
  events: readonly TriggerEvent[],
): Promise<TriggerEventStatus[]> {
  const matched = events.filter((event) => event.matched).map((event) => event.id)
  const rows =
    matched.length === 0
      ? []
      : await app.db.query<{ id: string; status: TriggerEventStatus }>(
          `select e.id, case
             when exists (select ${RUNS_OF_EVENT} and r.status <> 'QUEUED') then 'ACCEPTED'
             when exists (select ${RUNS_OF_EVENT}) or exists (select from trigger_match where arrival = e.arrival) then 'QUEUED'
             else 'IGNORED' end as status
           from trigger_event e where id = any($1::uuid[])`,
          [[...new Set(matched)]],
        )
  const ids = events.map((event) => event.id)
  return inOrderOf(ids, rows, (row) => row.id).map((row) => row?.status ?? 'QUEUED')
}
