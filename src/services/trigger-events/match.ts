import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import { findTriggers, isFiredBy } from '../../engine/index.js'
import { readActivities } from '../activities/read.js'
import type { App } from '../app.js'
import { type EventInput, readEvent } from './read-event.js'

export async function matchEvent(app: App, caller: Caller, { input }: { input: EventInput }): Promise<ActivityView[]> {
  permit(caller, 'matchEvent')
  await app.configCache.refresh(app.db)
  const event = readEvent(app.configCache, caller, input)
  const matches = await findTriggers(app.db, [event])
  const views = await readActivities(
    app,
    caller,
    matches.map(({ id }) => id),
  )
  return views.filter((view) => view !== null).filter(({ definition }) => isFiredBy(app.configCache, event, definition))
}
