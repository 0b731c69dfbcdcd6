import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { sees } from '../../access/visibility.js'
import type { Logged } from '../../events/chunk.js'
import type { RunEventType } from '../../model/enums.js'
import type { Optional } from '../../model/inputs.js'
import type { Json } from '../../model/json.js'
import type { RunLogEvent } from '../../model/log-event.js'
import { isUnder, readNodePath } from '../../model/node-path.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { type Feed, openFeed } from './feed.js'
import { ownershipsIn } from './ownerships.js'

export interface RunEventView {
  position: number
  type: RunEventType
  at: number
  runId: string
  activityId: string
  scheduledAt: number
  attempt: number
  data: Json
}

type FilterInput = Optional<{
  scheduledActivityId: string
  runId: string
  underNodePath: string
  types: RunEventType[]
  includeChildren: boolean
}>

function readFilter(input: FilterInput) {
  const read = (name: 'scheduledActivityId' | 'runId' | 'underNodePath', reader: typeof readId) =>
    input[name]?.trim() ? reader(input[name], ['filter', name]) : undefined
  return {
    activityId: read('scheduledActivityId', readId),
    runId: read('runId', readId),
    underNodePath: read('underNodePath', readNodePath),
    types: input.types?.length ? new Set(input.types) : undefined,
    includeChildren: input.includeChildren === true,
  }
}

function matches(filter: ReturnType<typeof readFilter>, [, type, activityId, runId, , , , ancestors]: RunLogEvent) {
  if (filter.types && !filter.types.has(type)) return false
  if (filter.activityId && filter.activityId !== activityId) return false
  if (!filter.runId) return filter.includeChildren || !ancestors
  return filter.runId === runId || (filter.includeChildren && ancestors?.includes(filter.runId) === true)
}

function viewOf({ position, event }: Logged<RunLogEvent>): RunEventView {
  const [, type, activityId, runId, at, scheduledAt, attempt, , data = null] = event
  return { position, type, at, runId, activityId, scheduledAt, attempt, data }
}

export async function runEvents(
  app: App,
  caller: Caller,
  args: Optional<{ filter: FilterInput; after: string }>,
  signal: AbortSignal,
): Promise<Feed<RunEventView>> {
  permit(caller, 'runEvents')
  const filter = readFilter(args.filter ?? {})
  const { underNodePath } = filter
  return openFeed(app, args.after, signal, async (chunk, caller) => {
    const events = chunk
      .of('run')
      .filter(({ event }) => matches(filter, event))
      .map(viewOf)
    if (events.length === 0 || (caller.isAdmin && !underNodePath)) return events
    const ownerships = await ownershipsIn(app, chunk)
    return events.filter(({ activityId }) => {
      const activity = ownerships.get(activityId)
      return activity && sees(caller, activity) && (!underNodePath || isUnder(activity.nodePath, underNodePath))
    })
  })
}
