import type { Run } from '../../db/entities/run.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import type { Runtime } from '../runtime.js'

/** For each activity or trigger event the revision of its oldest top-level run, or undefined if it has none left. */
export async function oldestRevisions(
  { db, configCache }: Runtime,
  column: 'activity_id' | 'trigger_event_id',
  ids: string[],
): Promise<(number | undefined)[]> {
  const revisions = ids.map((): number | undefined => undefined)
  if (ids.length === 0) return revisions
  const order = column === 'activity_id' ? 'order by id' : ''
  const rows = await select<Pick<Run, 'revision'> & { place: number }>(db, (bind) =>
    inBoth(configCache, (table) =>
      forEachOwner(
        table,
        bind,
        { id: ['uuid', ids] },
        ({ id }) =>
          `select revision from ${table.from} r where ${column} = ${id} and parent_id is null ${order} limit 1`,
      ),
    ),
  )
  for (const { place, revision } of rows) revisions[place] = Math.min(revision, revisions[place] ?? Infinity)
  return revisions
}

/** Those of the activities or trigger events that have no run left. */
export async function withoutRuns(...[runtime, column, ids]: Parameters<typeof oldestRevisions>): Promise<string[]> {
  const revisions = await oldestRevisions(runtime, column, ids)
  return ids.filter((_, index) => revisions[index] === undefined)
}
