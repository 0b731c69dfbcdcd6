import { fromMillis } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import type { Sql } from '../../db/database.js'
import type { ActivityState } from '../../db/entities/activity.js'
import { firstSlice } from '../../model/in-slices.js'
import { BATCH_BYTES } from '../unit-of-work/documents.js'
import { loadRevisions } from '../unit-of-work/load-revisions.js'
import type { Revised } from '../unit-of-work/open-run.js'

const IS_IDLE = `active_runs = 0
  and (sole_run_id is null or (select finished_at is null from active_run where id = sole_run_id) is not true)`

export type DueKey = Pick<ActivityState, 'nextRunAt' | 'id'>

const FIRST: DueKey = { nextRunAt: -Infinity, id: '00000000-0000-0000-0000-000000000000' }

export interface Due {
  /** Everything due by this instant. */
  by: number
  limit: number
  /** To prepare early: only what is due at exactly that instant, and has no active run that could end meanwhile. */
  early?: true
  /** Where the last batch ended. It spares passing over the rows that are locked or just fired. */
  after?: DueKey
  except: string[]
}

/** Locks due activities that nobody else holds. Large definitions come second, as many as fit. `more` says that there may be others. */
export async function lockDue(sql: Sql, due: Due): Promise<{ rows: (ActivityState & Revised)[]; more: boolean }> {
  const { after = FIRST } = due
  const values = [due.by, due.limit, due.except, after.id]
  const when = due.early
    ? `= ${fromMillis('$1')} and id > $4 and ${IS_IDLE}`
    : `<= ${fromMillis('$1')} and (next_run_at, id) > (${fromMillis('$5')}, $4)`
  const rows = await sql.query<ActivityState & Revised>(
    {
      name: due.early ? 'lock-due-early' : 'lock-due',
      text: `with due as materialized (
         select * from activity_state where next_run_at ${when} and id <> all($3::uuid[])
         order by next_run_at, id limit $2 for no key update skip locked
       )
       select ${tables.state.select('due')}, r.bytes, r.definition from due cross join lateral (
         select bytes, case when bytes <= ${BATCH_BYTES} / $2 then definition end as definition
         from revision where activity_id = due.id and revision = due.revision offset 0
       ) r`,
    },
    due.early ? values : [...values, after.nextRunAt],
  )
  const fitting = firstSlice(rows, ({ bytes }) => bytes, BATCH_BYTES)
  const large = new Map(fitting.filter((row) => row.definition === null).map((row) => [row.id, row]))
  if (large.size > 0) {
    const keys = [...large.values()].map(({ id, revision }) => ({ activityId: id, revision }))
    for (const { activityId, definition } of await loadRevisions(sql, keys))
      large.get(activityId)!.definition = definition
  }
  return { rows: fitting, more: rows.length === due.limit || fitting.length < rows.length }
}
