import type { Caller } from '../../access/caller.js'
import { isUser, kindOf, permit } from '../../access/permissions.js'
import { tables } from '../../db/bulk/tables.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { type Bind, select } from '../../db/select.js'
import type { TriggerEventStatus } from '../../model/enums.js'
import { LIMITS } from '../../model/limits.js'
import type { App } from '../app.js'
import { groupedBy, inOrderOf, readId } from '../ids.js'
import { seesRunSql } from '../runs/read.js'
import { type RunSummary, SUMMARY_COLUMNS } from '../runs/summary.js'

/** For each event the first `limit` of its top-level runs in each table that meet the condition. */
async function runsOf(app: App, ids: readonly string[], limit: number, condition: (bind: Bind) => string) {
  if (ids.length === 0) return []
  return select<RunSummary>(app.db, (bind) => {
    const rest = `r.parent_id is null and ${condition(bind)} ${limit > 1 ? 'order by r.id' : ''} limit ${limit}`
    const runs = inBoth(app.configCache, (table) =>
      forEachOwner(
        table,
        bind,
        { id: ['uuid', [...new Set(ids)]] },
        ({ id }) => `select ${SUMMARY_COLUMNS} from ${table.from} r where r.trigger_event_id = ${id} and ${rest}`,
      ),
    )
    return `${runs} order by id`
  })
}

const withRun = async (app: App, ids: readonly string[], condition: (bind: Bind) => string) =>
  new Set((await runsOf(app, ids, 1, condition)).map(({ triggerEventId }) => triggerEventId!))

/** For each id its event, or null where the caller sees none: one is seen by its publisher, and with any run that it fired. */
export async function readTriggerEvents(app: App, caller: Caller, ids: readonly string[]) {
  const goesByRuns = !caller.isAdmin && kindOf(caller) !== 'worker'
  const fired = await withRun(app, goesByRuns ? ids : [], (bind) => seesRunSql(caller, bind))
  const rows = await select<TriggerEvent>(app.db, (bind) => {
    const own = isUser(caller) ? caller.username : null
    const sees = caller.isAdmin ? 'true' : `(e.publisher = ${bind(own)} or e.id = any(${bind([...fired])}::uuid[]))`
    return `select ${tables.triggerEvent.select('e')} from trigger_event e where e.id = any(${bind(ids)}::uuid[]) and ${sees}`
  })
  return inOrderOf(ids, rows, (event) => event.id)
}

export async function findTriggerEvent(app: App, caller: Caller, args: { id: string }): Promise<TriggerEvent | null> {
  permit(caller, 'triggerEvent')
  const [event = null] = await readTriggerEvents(app, caller, [readId(args.id, ['id'])])
  return event
}

/** For each event those of its first runs that the caller sees, oldest first. */
export async function readRunsOfEvents(app: App, caller: Caller, ids: readonly string[]): Promise<RunSummary[][]> {
  const rows = await runsOf(app, ids, LIMITS.pageSize, (bind) => seesRunSql(caller, bind))
  return groupedBy(ids, rows, (run) => run.triggerEventId!).map((runs) => runs.slice(0, LIMITS.pageSize))
}

/** For each event its status. The events are ones that the caller has been given. */
export async function readEventStatuses(
  app: App,
  _caller: Caller,
  events: readonly TriggerEvent[],
): Promise<TriggerEventStatus[]> {
  const matched = events.filter((event) => event.matched).map((event) => event.id)
  // In this order, since a match becomes a run, and a run that waits one that does not.
  const unfired = await app.db.query<{ id: string }>(
    'select id from trigger_event e where id = any($1::uuid[]) and exists (select from trigger_match where arrival = e.arrival)',
    [matched],
  )
  const waiting = new Set([
    ...unfired.map(({ id }) => id),
    ...(await withRun(app, matched, () => "r.status = 'QUEUED'")),
  ])
  const accepted = await withRun(app, matched, () => "r.status <> 'QUEUED'")
  return events.map(({ id, matched }) =>
    accepted.has(id) ? 'ACCEPTED' : !matched || waiting.has(id) ? 'QUEUED' : 'IGNORED',
  )
}
