import TinyQueue from 'tinyqueue'
import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { Optional } from '../../model/inputs.js'
import type { App } from '../app.js'
import { readPageSize } from '../paging.js'
import type { ActivityFilterInput } from './filter.js'
import { listActivities } from './list.js'
import { upcomingOf } from './preview.js'

type Occurrence = ReturnType<typeof upcomingOf>[number]

export interface UpcomingOccurrence {
  activity: ActivityView
  occurrence: Occurrence
}

/** An activity's occurrences one by one. It asks for twice as many each time, so that few are worked out in vain. */
function* occurrencesOf(app: App, view: ActivityView, most: number): Generator<Occurrence, undefined> {
  for (let given = 0; given < most;) {
    const count = Math.min(most, 2 * given + 2)
    const occurrences = upcomingOf(app, view, count)
    yield* occurrences.slice(given)
    if (occurrences.length < count) return
    given = count
  }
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

  const heads = new TinyQueue<UpcomingOccurrence & { rest: ReturnType<typeof occurrencesOf> }>(
    [],
    (a, b) => a.occurrence.at - b.occurrence.at || (a.activity.activity.id < b.activity.activity.id ? -1 : 1),
  )
  const advance = (activity: ActivityView, rest: ReturnType<typeof occurrencesOf>) => {
    const occurrence = rest.next().value
    if (occurrence && occurrence.at <= args.until) heads.push({ activity, occurrence, rest })
  }
  for (const view of nodes) if (view.state.nextRunAt !== null) advance(view, occurrencesOf(app, view, first))

  const upcoming: UpcomingOccurrence[] = []
  while (upcoming.length < first && heads.length > 0) {
    const { activity, occurrence, rest } = heads.pop()!
    upcoming.push({ activity, occurrence })
    advance(activity, rest)
  }
  return upcoming
}
