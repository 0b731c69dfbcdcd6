// Turns what is due into records: the missed-run policy, calendars and marks, then admission.
import { setImmediate } from 'node:timers/promises'
import type { RunCause } from '../../model/enums.js'
import { SLICE_MS } from '../../time/sliced-work.js'
import { moveOn, review } from '../activity/enable-disable.js'
import { dueAt, type Stretch, type Treatment, treatmentOf } from '../activity/occurrences.js'
import { abandonPending } from '../activity/pending.js'
import { firstOccurrence } from '../activity/settled.js'
import { followZoneData } from '../activity/zone-change.js'
import { admit, prepareAdmission } from '../admission/admit.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { recordStretch } from './create-run.js'
import { takeSlot } from './due-shifts.js'
import { dropMissed, recordMissed } from './missed-runs.js'

const A_BATCH = { runs: 5000, ms: 250 }
// A transaction that sends nothing for 30 seconds is ended by the database.
const BEFORE_AN_EDIT = { runs: 20_000, ms: 15_000 }

const isDue = ({ state }: LockedActivity, now: number) => state.nextRunAt !== null && state.nextRunAt <= now

/** Settles what is due, up to a bound. Returns whether all of it is. */
export async function settleDue(uow: UnitOfWork, activities: LockedActivity[], most = A_BATCH): Promise<boolean> {
  for (const activity of activities) {
    followZoneData(uow, activity)
    review(uow, activity)
  }
  const due = activities.filter((activity) => isDue(activity, uow.now))
  await prepareAdmission(uow, due)
  const bound = uow.runs.size + most.runs
  const startedAt = performance.now()
  let restedAt = startedAt
  for (const activity of due) {
    let catchingUp = false
    for (let steps = 0; isDue(activity, uow.now); steps++) {
      // Only calendars can make one occurrence dear to judge, and only an RRULE the next one dear to find.
      const { calendars, schedule } = activity.definition
      if ((calendars || schedule.kind === 'RRULE') && performance.now() - restedAt > SLICE_MS) {
        await setImmediate()
        restedAt = performance.now()
      }
      // A catch-up is not cut short, so that it is decided once.
      const isOver = uow.runs.size >= bound || steps >= most.runs || restedAt - startedAt > most.ms
      if ((isOver && !catchingUp) || uow.isFull) return false
      catchingUp = settleNext(uow, activity, catchingUp)
    }
  }
  return true
}

/** An edit, a disable or a delete first settles what is overdue, under the definition that it came due with. */
export async function settleBeforeEdit(uow: UnitOfWork, activities: LockedActivity[]): Promise<void> {
  if (await settleDue(uow, activities, BEFORE_AN_EDIT)) return
  for (const activity of activities.filter((each) => isDue(each, uow.now))) {
    abandonPending(uow, activity, 'the activity was edited, with too many occurrences overdue to fire first')
    activity.state.nextOccurrenceAt = firstOccurrence(activity, uow.now)
    moveOn(uow, activity)
  }
}

function settleNext(uow: UnitOfWork, activity: LockedActivity, wasCatchingUp: boolean): boolean {
  const { state, definition } = activity
  const missed = uow.now - state.nextRunAt! > definition.missedAfter
  if (state.deferral && state.deferral.until <= state.nextRunAt!) {
    releaseDeferral(uow, activity, missed)
    return wasCatchingUp
  }
  if (missed && !wasCatchingUp) {
    dropMissed(uow, activity)
    return definition.missedRunPolicy !== 'SKIP'
  }
  const cause = wasCatchingUp ? 'CATCH_UP' : 'SCHEDULE'
  if (state.nextSlotAt === null) {
    const at = state.nextOccurrenceAt!
    state.lastOccurrenceAt = at
    state.nextOccurrenceAt = firstOccurrence(activity, at)
    const treatment = treatmentOf(uow.configCache, definition, state.marks, at)
    treat(uow, activity, { first: at, last: at, count: 1 }, treatment, cause)
  } else {
    for (const { stretch, treatment } of takeSlot(uow, activity)) treat(uow, activity, stretch, treatment, cause)
  }
  moveOn(uow, activity)
  return wasCatchingUp
}

/** Fires, skips or defers occurrences. */
function treat(
  uow: UnitOfWork,
  activity: LockedActivity,
  stretch: Stretch,
  treatment: Treatment,
  cause: RunCause,
): void {
  const { state, definition } = activity
  if (treatment.kind === 'skip') {
    recordStretch(uow, activity, stretch, treatment.reason, treatment.message)
  } else if (treatment.kind === 'defer') {
    const { first, count, until } = state.deferral ?? { first: stretch.first, count: 0, until: 0 }
    state.deferral = {
      first,
      last: stretch.last,
      count: count + stretch.count,
      until: Math.max(until, treatment.until),
    }
    activity.ran = true
  } else {
    const patient = cause === 'CATCH_UP' && definition.missedRunPolicy === 'FIRE_ALL'
    admit(uow, activity, { cause, scheduledAt: stretch.first, stretch, patient })
  }
}

function releaseDeferral(uow: UnitOfWork, activity: LockedActivity, missed: boolean): void {
  const { id, state, definition } = activity
  const deferral = state.deferral!
  state.deferral = null
  const later = state.nextSlotAt ?? state.nextOccurrenceAt
  const laterIsDue = later !== null && dueAt(id, definition, later) <= uow.now
  const policy = definition.missedRunPolicy
  if (missed && (policy === 'SKIP' || (policy === 'FIRE_ONCE' && laterIsDue))) {
    recordMissed(uow, activity, deferral)
  } else {
    const treatment = treatmentOf(uow.configCache, definition, null, deferral.until)
    treat(uow, activity, deferral, treatment, missed ? 'CATCH_UP' : 'SCHEDULE')
  }
  moveOn(uow, activity)
}
