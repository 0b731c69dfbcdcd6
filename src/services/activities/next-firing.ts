import { calendarOf } from '../../catalog/calendars.js'
import type { ActivityView } from '../../db/activity-view.js'
import { directionOf, recurrenceOf } from '../../engine/index.js'
import { LIMITS } from '../../model/limits.js'
import { DAY } from '../../time/civil.js'
import type { App } from '../app.js'
import { inTurn } from '../in-turn.js'
import { type Occurrence, occurrencesAhead } from './preview.js'

const LOOK_AHEAD = 366 * DAY

/** The occurrences that follow the calendar periods which skip this one, however many lie inside them. */
function pastPeriods(app: App, view: ActivityView, { at }: Occurrence) {
  const { definition, state } = view
  const ends = definition
    .calendars!.filter(({ defer }) => !defer)
    .map(({ code }) => calendarOf(app.configCache, code)?.endOfPeriod(at) ?? at)
  const nextOccurrenceAt = recurrenceOf(definition)!.next(Math.max(at, Math.max(...ends) - 1))
  return occurrencesAhead(app, { ...view, state: { ...state, nextOccurrenceAt } })
}

async function firstUnskipped(app: App, view: ActivityView): Promise<number | null> {
  let ahead = occurrencesAhead(app, view)
  let horizon: number | undefined
  for (let skipped = 0; skipped <= LIMITS.markedOccurrences; skipped++) {
    const occurrence = (await inTurn(() => ahead.next())).value
    if (!occurrence) break
    if (!occurrence.skipReason) return occurrence.deferredUntil ?? occurrence.at
    if (occurrence.at > (horizon ??= occurrence.at + LOOK_AHEAD)) break
    // Occurrences that shift are few, and have to be placed one by one.
    if (occurrence.skipReason === 'CALENDAR' && !directionOf(view.definition))
      ahead = pastPeriods(app, view, occurrence)
  }
  return null
}

/** When it will next fire a run, where `nextRunAt` may be an occurrence that is only recorded as skipped. */
export async function nextFiringOf(app: App, view: ActivityView): Promise<number | null> {
  const { nextRunAt, marks, deferral } = view.state
  if (nextRunAt === null || (!view.definition.calendars && !marks?.length)) return nextRunAt
  const next = await firstUnskipped(app, view)
  if (deferral) return Math.min(deferral.until, next ?? Infinity)
  // `nextRunAt` has the jitter of the first occurrence.
  return next && Math.max(next, nextRunAt)
}
