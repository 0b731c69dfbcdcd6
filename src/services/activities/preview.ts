import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { Rules } from '../../db/rules.js'
import { recurrenceOf, treatmentOf } from '../../engine/timeline.js'
import type { When } from '../../model/definition.js'
import type { RunReason } from '../../model/enums.js'
import type { Optional, WhenInput } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge, within } from '../../model/refusal.js'
import { formatLocal } from '../../time/zone.js'
import type { App } from '../app.js'
import { inTurn } from '../in-turn.js'
import { describeSchedule } from './describe.js'
import { readWhen } from './read-when.js'

export interface Occurrence {
  at: number
  local: string
  skipReason: RunReason | null
  deferredUntil: number | null
  note: string | null
}

function readCount(count: number, field: string[]): number {
  if (count < 0) throw invalid(field, `${count} is negative. Ask for 0 or more occurrences.`)
  if (count > LIMITS.previewedOccurrences) {
    throw tooLarge(field, `${count} is over the limit of ${LIMITS.previewedOccurrences} occurrences. Ask for fewer.`)
  }
  return count
}

/** The occurrences from `first` on, until `firings` more runs would have been admitted. */
function* occurrencesFrom(
  rules: Rules,
  when: When,
  first: number | null,
  marks: number[] | null = null,
  firings = Infinity,
): Generator<Occurrence, undefined> {
  const recurrence = recurrenceOf(when)
  let deferredTo = -Infinity
  for (let at = first; recurrence && at !== null; at = recurrence.next(at)) {
    if (firings <= 0 && at >= deferredTo) break
    const treatment = treatmentOf(rules, when, marks, at)
    if (treatment.kind === 'fire' || (treatment.kind === 'defer' && at >= deferredTo)) firings -= 1
    if (treatment.kind === 'defer') deferredTo = treatment.until
    yield {
      at,
      local: formatLocal(at, when.timeZone),
      skipReason: treatment.kind === 'skip' ? treatment.reason : null,
      deferredUntil: treatment.kind === 'defer' ? treatment.until : null,
      note:
        [recurrence.note(at), treatment.kind === 'fire' ? null : treatment.message].filter(Boolean).join(' ') || null,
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

export function occurrencesAhead({ rules }: App, { state, definition }: ActivityView) {
  const firings = (definition.maximumRunCount ?? Infinity) - state.runCount - (state.deferral ? 1 : 0)
  return occurrencesFrom(rules, definition, state.nextOccurrenceAt, state.marks, firings)
}

export const upcomingOf = (app: App, view: ActivityView, count: number) =>
  take(occurrencesAhead(app, view), readCount(count, ['count']))

export async function previewSchedule(
  app: App,
  caller: Caller,
  { input }: { input: WhenInput & Optional<{ after: number; count: number }> },
): Promise<{ description: string; occurrences: Occurrence[] }> {
  permit(caller, 'previewSchedule')
  if (input.calendars?.length) await app.rules.refresh(app.db)
  const read = () => {
    const count = readCount(input.count ?? 5, ['count'])
    const after = input.after ?? app.clock.now()
    const when = readWhen(input, {}, undefined, app.rules, after)
    return { count, when, description: describeSchedule(when), first: recurrenceOf(when)?.next(after) ?? null }
  }
  const { count, when, description, first } = await inTurn(() => within(['input'], read))
  return { description, occurrences: await take(occurrencesFrom(app.rules, when, first), count) }
}
