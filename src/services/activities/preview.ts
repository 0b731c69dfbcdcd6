import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { ConfigCache } from '../../db/config-cache.js'
import {
  describeShift,
  directionOf,
  type Placed,
  recurrenceOf,
  slotsOf,
  spanAround,
  treatmentOf,
  type Unsettled,
} from '../../engine/index.js'
import type { When } from '../../model/definition.js'
import type { RunReason } from '../../model/enums.js'
import type { Optional, WhenInput } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge, within } from '../../model/refusal.js'
import { formatLocal } from '../../time/zone.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { inTurn } from '../in-turn.js'
import { describeSchedule } from './describe.js'
import { readActivities } from './read.js'
import { readWhen } from './read-when.js'

export interface Occurrence {
  at: number
  local: string
  skipReason: RunReason | null
  deferredUntil: number | null
  shiftedFrom: number | null
  note: string | null
}

function readCount(count: number, field: string[]): number {
  if (count < 0) throw invalid(field, `${count} is negative. Ask for 0 or more occurrences.`)
  if (count > LIMITS.previewedOccurrences) {
    throw tooLarge(field, `${count} is over the limit of ${LIMITS.previewedOccurrences} occurrences. Ask for fewer.`)
  }
  return count
}

/** Each occurrence where it will be settled, in that order. */
function* placedFrom(configCache: ConfigCache, when: When, unsettled: Unsettled): Generator<Placed, undefined> {
  const recurrence = recurrenceOf(when)
  if (!recurrence) return
  if (directionOf(when)) {
    for (const { occurrences } of slotsOf(configCache, when, unsettled)) yield* occurrences
    return
  }
  for (let at = unsettled.nextOccurrenceAt; at !== null; at = recurrence.next(at))
    if (!spanAround(unsettled.settledAhead, at))
      yield { original: at, at, treatment: treatmentOf(configCache, when, unsettled.marks, at) }
}

/** The occurrences that are not settled, until `firings` more runs would have been admitted. */
function* occurrencesFrom(
  configCache: ConfigCache,
  when: When,
  unsettled: Unsettled,
  firings = Infinity,
): Generator<Occurrence, undefined> {
  const recurrence = recurrenceOf(when)
  let deferredTo = -Infinity
  let firedAt = -Infinity
  for (const placed of placedFrom(configCache, when, unsettled)) {
    const { original, at, treatment } = placed
    if (firings <= 0 && at >= deferredTo && at > firedAt) break
    if ((treatment.kind === 'fire' && at > firedAt) || (treatment.kind === 'defer' && at >= deferredTo)) firings -= 1
    if (treatment.kind === 'fire') firedAt = at
    if (treatment.kind === 'defer') deferredTo = treatment.until
    const byCalendar = at !== original ? describeShift(placed) : treatment.kind === 'fire' ? null : treatment.message
    const byClocks = recurrence!.note(original)
    yield {
      at,
      local: formatLocal(at, when.timeZone),
      skipReason: treatment.kind === 'skip' ? treatment.reason : null,
      deferredUntil: treatment.kind === 'defer' ? treatment.until : null,
      shiftedFrom: at === original ? null : original,
      note: byClocks && byCalendar ? `${byClocks} ${byCalendar}` : (byClocks ?? byCalendar),
    }
  }
}

/** Each in its own turn, since a large calendar takes milliseconds over one. */
async function take(occurrences: Iterator<Occurrence, undefined>, count: number): Promise<Occurrence[]> {
  const taken: Occurrence[] = []
  while (taken.length < count) {
    const { value } = await inTurn(() => occurrences.next())
    if (!value) break
    taken.push(value)
  }
  return taken
}

/** How many more firings its `maximumRunCount` allows, beside one that is deferred. */
export const firingsLeft = ({ state, definition }: ActivityView) =>
  (definition.maximumRunCount ?? Infinity) - state.runCount - (state.deferral ? 1 : 0)

export const occurrencesAhead = ({ configCache }: App, view: ActivityView) =>
  occurrencesFrom(configCache, view.definition, view.state, firingsLeft(view))

export const upcomingOf = (app: App, view: ActivityView, count: number) =>
  take(occurrencesAhead(app, view), readCount(count, ['count']))

export async function previewSchedule(
  app: App,
  caller: Caller,
  { input }: { input: WhenInput & Optional<{ activityId: string; after: number; count: number }> },
): Promise<{ description: string; occurrences: Occurrence[] }> {
  permit(caller, 'previewSchedule')
  if (input.calendars?.length) await app.configCache.refresh(app.db)
  const edited = input.activityId == null ? [] : [readId(input.activityId, ['input', 'activityId'])]
  const marks = edited.length > 0 ? ((await readActivities(app, caller, edited))[0]?.state.marks ?? null) : null
  const read = () => {
    const count = readCount(input.count ?? 5, ['count'])
    const after = input.after ?? app.clock.now()
    const when = readWhen(input, {}, undefined, app.configCache, after)
    const nextOccurrenceAt = recurrenceOf(when)?.next(after) ?? null
    const unsettled = { nextOccurrenceAt, nextSlotAt: after + 1, marks, settledAhead: null }
    return { count, when, description: describeSchedule(when), unsettled }
  }
  const { count, when, description, unsettled } = await inTurn(() => within(['input'], read))
  return { description, occurrences: await take(occurrencesFrom(app.configCache, when, unsettled), count) }
}
