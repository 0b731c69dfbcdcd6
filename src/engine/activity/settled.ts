// Which occurrences have a record. They get one in order, but for those in `settledAhead`. Pure.
import type { ActivityState, Span } from '../../db/entities/activity.js'
import type { When } from '../../model/definition.js'
import { recurrenceOf, type Stretch, stretchFrom } from './occurrences.js'

export interface Progress {
  state: Pick<ActivityState, 'id' | 'nextOccurrenceAt' | 'lastOccurrenceAt' | 'settledAhead'>
  definition: When
}

export const spanAround = (spans: Span[] | null, at: number) =>
  spans?.find(([first, last]) => first <= at && at <= last)

/** The first occurrence after `after` that is not settled. With `evenPast`, a one-off that has not fired counts wherever it lies. */
export function firstOccurrence({ state, definition }: Progress, after: number, evenPast = false): number | null {
  const { schedule } = definition
  if (schedule.kind === 'ONCE' && schedule.runAt === state.lastOccurrenceAt) return null
  const recurrence = recurrenceOf(definition)
  if (!recurrence) return null
  const from =
    schedule.kind !== 'ONCE' ? Math.max(after, state.lastOccurrenceAt ?? after) : evenPast ? schedule.runAt - 1 : after
  let next = recurrence.next(from)
  if (state.settledAhead)
    for (const [first, last] of state.settledAhead)
      if (next !== null && first <= next && next <= last) next = recurrence.next(last)
  return next
}

/** Notes that the occurrences in these spans need no record any more, wherever they lie. */
export function settleAhead({ state }: Progress, spans: Span[]): void {
  if (spans.length > 0) state.settledAhead = [...(state.settledAhead ?? []), ...spans].sort(([a], [b]) => a - b)
}

/** Forgets the spans that have passed, and that no unsettled occurrence comes before. */
export function foldSettled({ state }: Progress, now: number): void {
  const before = Math.min(now + 1, state.nextOccurrenceAt ?? Infinity)
  const passed = state.settledAhead?.filter(([, last]) => last < before)
  if (!passed?.length) return
  for (const [, last] of passed) state.lastOccurrenceAt = Math.max(state.lastOccurrenceAt ?? last, last)
  const ahead = state.settledAhead!.filter(([, last]) => last >= before)
  state.settledAhead = ahead.length > 0 ? ahead : null
}

/** The unsettled occurrences up to `by` whose jitter has passed by then, less the `spare` latest. */
export function unsettledStretches(progress: Progress, by: number, spare: number): Stretch[] {
  const { state, definition } = progress
  const gaps: Span[] = []
  for (let next = state.nextOccurrenceAt; next !== null && next <= by;) {
    const from = next
    const through = Math.min(by, (state.settledAhead?.find(([first]) => first > from)?.[0] ?? Infinity) - 1)
    gaps.push([from, through])
    next = through === by ? null : firstOccurrence(progress, through)
  }
  const stretches: Stretch[] = []
  for (const gap of gaps.reverse()) {
    const stretch = stretchFrom(state.id, definition, gap, by, spare)
    spare = stretch ? 0 : spare - (stretchFrom(state.id, definition, gap, by, 0)?.count ?? 0)
    if (stretch) stretches.push(stretch)
  }
  return stretches.reverse()
}

/** The occurrences whose time has come and that are not settled, whatever they wait for. */
export const waitingStretches = ({ state, definition }: Progress, now: number) =>
  (state.nextOccurrenceAt ?? Infinity) > now
    ? []
    : unsettledStretches({ state, definition: { ...definition, jitter: 0 } }, now, 0)
