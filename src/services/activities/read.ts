import type { Caller } from '../../access/caller.js'
import { type CallerKind, kindOf, permit } from '../../access/permissions.js'
import { seesSql } from '../../access/visibility.js'
import type { ActivityView } from '../../db/activity-view.js'
import { tables } from '../../db/bulk/tables.js'
import type { Activity, ActivityState } from '../../db/entities/activity.js'
import { type Bind, select } from '../../db/select.js'
import type { App } from '../app.js'
import { inOrderOf, readId } from '../ids.js'
import type { RunSummary } from '../runs/summary.js'
import { type Outline, outline, SMALL_DEFINITION, type SmallDefinition } from './outlines.js'

export type ViewRow = Activity & ActivityState & { definition: SmallDefinition }

/** An activity as reads give it. */
export type OutlinedView = ActivityView & Outline

export const VIEW_TABLES = 'activity a join activity_state s using (id)'
export const VIEW_COLUMNS = [
  tables.activity.select('a'),
  // The two tables share no other column, so one row can stand for both.
  tables.state.select('s').replace('s.id as "id", ', ''),
  `(select ${SMALL_DEFINITION} from revision v where v.activity_id = a.id and v.revision = s.revision) as definition`,
].join(', ')

export async function viewsOf(app: App, rows: ViewRow[]): Promise<OutlinedView[]> {
  const outlines = await outline(
    app,
    rows.map((row) => row.definition),
  )
  return rows.map((row, index) => ({ activity: row, state: row, ...outlines[index]! }))
}

const ONE_JOB: CallerKind[] = ['worker', 'producer', 'public']

/** A condition on `activity a`. A token with one job carries its user's name, but sees none of its activities. */
export const seesActivitySql = (caller: Caller, bind: Bind) =>
  ONE_JOB.includes(kindOf(caller)) ? 'false' : seesSql(caller, 'a', bind)

async function readViews(app: App, ids: readonly string[], condition: (bind: Bind) => string) {
  const rows = await select<ViewRow>(
    app.db,
    (bind) =>
      `select ${VIEW_COLUMNS} from ${VIEW_TABLES} where a.id = any(${bind([...new Set(ids)])}::uuid[]) and ${condition(bind)}`,
  )
  return inOrderOf(ids, await viewsOf(app, rows), (view) => view.activity.id)
}

/** For each id its activity, deleted or not, or null where the caller sees none. */
export const readActivities = (app: App, caller: Caller, ids: readonly string[]) =>
  readViews(app, ids, (bind) => seesActivitySql(caller, bind))

/** Whoever has been given a run may know its activity: a worker too, also once it has finished that run. */
export function readActivitiesOfRuns(app: App, _caller: Caller, runs: readonly RunSummary[]) {
  const ids = runs.map((run) => run.activityId)
  return readViews(app, ids, () => 'true')
}

export async function findActivity(app: App, caller: Caller, args: { id: string }): Promise<OutlinedView | null> {
  permit(caller, 'scheduledActivity')
  const [view = null] = await readActivities(app, caller, [readId(args.id, ['id'])])
  return view
}
