// All that the rest of the server may use of the engine. docs/architecture.md says which folder has which rule.
export {
  reconsiderDeferral,
  reconsiderDeferrals,
  reconsiderDeferredRuns,
  reconsiderShifts,
} from './activity/calendar-change.js'
export {
  aim,
  aimPastPause,
  type Change,
  disable,
  enable,
  hasFuture,
  reachedMaximum,
  recordEnabling,
  revive,
} from './activity/enable-disable.js'
export { dueAt, recurrenceOf, timingOf, treatmentOf } from './activity/occurrences.js'
export { carryPendingOver } from './activity/pending.js'
export { reviewActivities } from './activity/review.js'
export { firstOccurrence, spanAround, waitingStretches } from './activity/settled.js'
export {
  describeShift,
  directionOf,
  movedInto,
  place,
  type Placed,
  SHIFT_REACH,
  slotsOf,
  type Unsettled,
} from './activity/shifts.js'
export { admit, openActiveRuns, prepareAdmission } from './admission/admit.js'
export { Alarm } from './alarm.js'
export { alertMessage } from './alerts/alert-message.js'
export { makeOffer, noWorkerMessage, renewOffer, unofferedQueues } from './alerts/offers.js'
export { reconsiderOwed } from './alerts/succeed-within.js'
export { Engine } from './engine.js'
export { type Firing, spansOf } from './firing/create-run.js'
export { settleBeforeEdit } from './firing/due-occurrences.js'
export { Loop } from './loop.js'
export { isHeldBack } from './queue/enqueue.js'
export { lockReady } from './queue/lock-ready.js'
export { endAttempt, recordLog, recordProgress, startAttempt, STREAM_GAP } from './runs/attempts.js'
export { cancel } from './runs/cancel.js'
export { mayHaveBegun } from './runs/end-run.js'
export { LogBuffer, sizeOf } from './runs/log-buffer.js'
export { addNotification } from './runs/notifications.js'
export { inputOf, optionsOf, repeatsChildren, suppliedInputIn, stepOf, takesPayload } from './runs/run-target.js'
export { isOverdue } from './runs/timeouts.js'
export { endWait, expiresAt } from './runs/waits.js'
export { labelOf } from './runs/wording.js'
export type { Runtime } from './runtime.js'
export { type Batch, Batches, idsOf } from './unit-of-work/batches.js'
export { RUNS_PER_READ } from './unit-of-work/documents.js'
export { flush } from './unit-of-work/flush.js'
export { reserveNames } from './unit-of-work/hold-names.js'
export { BatchTooLarge } from './unit-of-work/load-revisions.js'
export { LockedActivity } from './unit-of-work/locked-activity.js'
export type { OpenRun, Revised } from './unit-of-work/open-run.js'
export { transact } from './unit-of-work/transact.js'
export type { UnitOfWork } from './unit-of-work/unit-of-work.js'
