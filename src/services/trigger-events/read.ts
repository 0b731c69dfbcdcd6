import { raw } from '@mikro-orm/core'
import type { Caller } from '../../access/caller.js'
import { isUser, kindOf, permit } from '../../access/permissions.js'
import { TriggerEvent } from '../../db/entities/messages.js'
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
  const own = isUser(caller) ? [{ publisher: caller.username }] : []
  const seen = caller.isAdmin ? {} : { $or: [...own, { id: [...fired] }] }
  const rows = await app.db.em.find(TriggerEvent, { id: [...ids], ...seen })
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
  const hasMatch = raw(
    (event) => `(${event}.ended_wait or exists (select from trigger_match where arrival = ${event}.arrival)
    or exists (select from wait_check where arrival = ${event}.arrival))`,
  )
  const unfired = await app.db.em.find(TriggerEvent, { id: matched, [hasMatch]: [] }, { fields: ['id', 'endedWait'] })
  const waiting = new Set([
    ...unfired.map(({ id }) => id),
    ...(await withRun(app, matched, () => "r.status = 'QUEUED'")),
  ])
  const accepted = await withRun(app, matched, () => "r.status <> 'QUEUED'")
  for (const { id, endedWait } of unfired) if (endedWait) accepted.add(id)
  return events.map(({ id, matched }) =>
    accepted.has(id) ? 'ACCEPTED' : !matched || waiting.has(id) ? 'QUEUED' : 'IGNORED',
  )
}
