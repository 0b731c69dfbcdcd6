import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { sees } from '../../access/visibility.js'
import type { Chunk } from '../../events/chunk.js'
import type { Definition } from '../../model/definition.js'
import type { ActivityEventType } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import type { ActivityLogEvent, Standing } from '../../model/log-event.js'
import { type ActivityFilterInput, matchesFilter, readActivityFilter } from '../activities/filter.js'
import { readOutlines, revisionKey, type RevisionKey } from '../activities/outlines.js'
import type { App } from '../app.js'
import { type Feed, openFeed } from './feed.js'
import { ownershipsIn } from './ownerships.js'

export interface ActivityEventView {
  position: number
  type: ActivityEventType
  at: number
  activityId: string
}

/** The activity as it was after the event, and before it. */
function momentsOf(event: ActivityLogEvent): (RevisionKey & { standing: Standing })[] {
  const [, , activityId, revision, standing, revisionBefore, standingBefore] = event
  return [
    { activityId, revision, standing },
    { activityId, revision: revisionBefore ?? revision, standing: standingBefore ?? standing },
  ]
}

const definitionsIn = (app: App, chunk: Chunk): Promise<Map<string, Definition | undefined>> =>
  chunk.once('definitions', async () => {
    const moments = chunk.of('activity').flatMap(({ event }) => momentsOf(event))
    const outlines = await readOutlines(app, null, moments)
    return new Map(moments.map((moment, index) => [revisionKey(moment), outlines[index]?.definition]))
  })

export async function activityEvents(
  app: App,
  caller: Caller,
  args: Optional<{ filter: ActivityFilterInput; after: string }>,
  signal: AbortSignal,
): Promise<Feed<ActivityEventView>> {
  permit(caller, 'activityEvents')
  const filter = readActivityFilter(args.filter)
  return openFeed(app, args.after, signal, async (chunk, caller) => {
    const events = chunk.of('activity')
    if (events.length === 0) return []
    const [ownerships, definitions] = await Promise.all([ownershipsIn(app, chunk), definitionsIn(app, chunk)])
    const isVisible = (id: string) => ownerships.has(id) && sees(caller, ownerships.get(id)!)
    // Either moment will do, so that a live list hears of a row that leaves it.
    const matches = (event: ActivityLogEvent) =>
      momentsOf(event).some((moment) => {
        const definition = definitions.get(revisionKey(moment))
        return definition && matchesFilter(filter, definition, moment)
      })
    return events
      .filter(({ event }) => isVisible(event[2]) && matches(event))
      .map(({ position, at, event: [, type, activityId] }) => ({ position, type, at, activityId }))
  })
}
