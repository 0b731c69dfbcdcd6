import TinyQueue from 'tinyqueue'
import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { inTurn } from '../in-turn.js'
import { readPageSize } from '../paging.js'
import type { ActivityFilterInput } from './filter.js'
import { listActivities } from './list.js'
import { type Occurrence, occurrencesAhead } from './preview.js'

export interface UpcomingOccurrence {
  activity: ActivityView
  occurrence: Occurrence
}

/** The first occurrences to come, across activities. They all belong to the activities that are due first. */
export async function listUpcomingOccurrences(
  app: App,
  caller: Caller,
  args: { until: number } & Optional<{ first: number; filter: ActivityFilterInput }>,
): Promise<UpcomingOccurrence[]> {
  permit(caller, 'upcomingOccurrences')
  const first = readPageSize(args.first)
  const { nodes } = await listActivities(app, caller, { filter: args.filter, orderBy: 'NEXT_RUN', first })

  const heads = new TinyQueue<UpcomingOccurrence & { rest: Iterator<Occurrence, undefined> }>(
    [],
    (a, b) => a.occurrence.at - b.occurrence.at || (a.activity.activity.id < b.activity.activity.id ? -1 : 1),
  )
  const advance = async (activity: ActivityView, rest: Iterator<Occurrence, undefined>) => {
    const occurrence = (await inTurn(() => rest.next())).value
    if (occurrence && occurrence.at <= args.until) heads.push({ activity, occurrence, rest })
  }
  for (const view of nodes) if (view.state.nextRunAt !== null) await advance(view, occurrencesAhead(app, view))

  const upcoming: UpcomingOccurrence[] = []
  while (upcoming.length < first && heads.length > 0) {
    const { activity, occurrence, rest } = heads.pop()!
    upcoming.push({ activity, occurrence })
    await advance(activity, rest)
  }
  return upcoming
}
