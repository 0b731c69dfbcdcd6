import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import { isFiredBy } from '../../triggers/event-reach.js'
import { findTriggers } from '../../triggers/find-triggers.js'
import { readActivities } from '../activities/read.js'
import { type App, credentialsOf } from '../app.js'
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
  const seen = views.filter((view) => view !== null)
  const credentials = await credentialsOf(app).loadOwners(seen.map(({ definition }) => definition))
  return seen.filter(({ definition }) => isFiredBy({ configCache: app.configCache, credentials }, event, definition))
}
