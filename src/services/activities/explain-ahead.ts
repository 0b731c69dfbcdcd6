// What will become of an occurrence that is not settled yet.
import type { ActivityView } from '../../db/activity-view.js'
import {
  describeShift,
  directionOf,
  dueAt,
  place,
  type Placed,
  recurrenceOf,
  SHIFT_REACH,
  slotsOf,
  treatmentOf,
} from '../../engine/index.js'
import type { Verdict } from '../../model/enums.js'
import { instant } from '../../model/text.js'
import type { App } from '../app.js'
import { inTurn } from '../in-turn.js'
import { firingsLeft, occurrencesAhead } from './preview.js'

/** How many occurrences are judged by their calendars, to see whether `maximumRunCount` comes first. */
const MOST_JUDGED = 10_000

/** The message goes on from "The occurrence at …". */
export async function explainAhead(
  app: App,
  view: ActivityView,
  occurrence: number,
): Promise<{ verdict: Verdict; message: string }> {
  const { configCache, clock } = app
  const { state, definition } = view
  const placed = directionOf(definition)
    ? place(configCache, definition, state.marks, occurrence, state.nextSlotAt ?? clock.now())
    : { original: occurrence, at: occurrence, treatment: treatmentOf(configCache, definition, state.marks, occurrence) }
  const isReached = await comesBeforeMaximum(app, view, placed)
  const maximum = `its maximumRunCount of ${definition.maximumRunCount}`
  if (isReached === false) {
    const message = `will not fire: the activity will have reached ${maximum} by then, unless earlier firings are skipped or rejected. Raise that to keep it going.`
    return { verdict: 'DISABLED', message }
  }
  const caveat = isReached ? '' : ` That holds only if the activity has not reached ${maximum} by then.`
  return { verdict: 'NOT_YET', message: `has not fired yet. ${planFor(app, view, placed)}${caveat}` }
}

function planFor(app: App, view: ActivityView, placed: Placed): string {
  const { original, at, treatment } = placed
  if (treatment.kind !== 'fire') return `${treatment.kind === 'skip' ? 'It will be skipped. ' : ''}${treatment.message}`
  const due = dueAt(view.state.id, view.definition, at, slotAfter(app, view, at))
  const plan =
    due > app.clock.now()
      ? `It will fire at ${instant(due)}${due > at ? ', after its jitter' : ''}.`
      : 'It is due, and no server has come to it. Check that one is running.'
  return at === original ? plan : `${describeShift(placed)} ${plan}`
}

/** Where calendars shift, it is the next slot that jitter stays short of. */
function slotAfter({ configCache }: App, { state, definition }: ActivityView, at: number): number | undefined {
  if (!definition.jitter || !directionOf(definition)) return undefined
  const nextOccurrenceAt = recurrenceOf(definition)!.next(
    Math.max(at - SHIFT_REACH, (state.nextOccurrenceAt ?? at) - 1),
  )
  for (const slot of slotsOf(configCache, definition, { ...state, nextOccurrenceAt })) if (slot.at > at) return slot.at
  return Infinity
}

/** Undefined if it lies too far ahead to tell. */
async function comesBeforeMaximum(
  app: App,
  view: ActivityView,
  { original, at }: Placed,
): Promise<boolean | undefined> {
  const { state, definition } = view
  const left = firingsLeft(view)
  if (left === Infinity || state.nextOccurrenceAt === null) return left > 0
  const { nextOccurrenceAt: next, marks, settledAhead } = state
  if (!definition.calendars && !settledAhead) {
    const marked = marks?.filter((mark) => mark >= next && mark < original).length ?? 0
    return recurrenceOf(definition)!.count(next - 1, original - 1) - marked < left
  }
  const ahead = occurrencesAhead(app, view)
  for (let judged = 0; judged < MOST_JUDGED; judged++) {
    const { value } = await inTurn(() => ahead.next())
    if (!value || value.at >= at) return value !== undefined
  }
  return undefined
}
