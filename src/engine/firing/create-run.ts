// The record that every firing gets, whatever becomes of it.
import type { Span } from '../../db/entities/activity.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { newId } from '../../db/ids.js'
import type { RunCause, RunReason } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import { ASKED_FOR } from '../../model/lineage.js'
import type { TemplateScope } from '../../targets/contract.js'
import type { Stretch } from '../activity/occurrences.js'
import { noteFailure } from '../alerts/outcomes.js'
import { announceRun, tellOfTrouble } from '../runs/notify-rules.js'
import { inherit, type Retried } from '../runs/retry-of.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import { newRunRow, OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

export interface Firing {
  cause: RunCause
  scheduledAt: number
  /** The occurrences that it stands for, if it is more than one or a calendar has moved it. */
  stretch?: Stretch
  /** It waits its turn whatever the overlap policy, but for ALLOW. */
  patient?: boolean
  input?: Json
  idempotencyKey?: string
  event?: TemplateScope['event']
  retried?: Retried
  /** If admission rejects it, it leaves no record. */
  isTentative?: boolean
}

/** A firing that somebody asked for does not count toward `maximumRunCount`. */
export const isCounted = (cause: RunCause) => !ASKED_FOR.includes(cause)

const SKIPPING: RunReason[] = ['OVERLAP', 'MISSED', 'CALENDAR', 'MARKED', 'NO_NEW_COMMITS', 'CONDITION']
const MOST_OCCURRENCES = 2 ** 31 - 1

export function openFiring(uow: UnitOfWork, activity: LockedActivity, firing: Firing): OpenRun {
  const { state, definition, revised } = activity
  const { cause, scheduledAt, stretch } = firing
  const { id: activityId, revision } = state
  const id = newId(uow.now, state.lastRunId)
  const row = newRunRow({
    id,
    activityId,
    revision,
    nodePath: definition.nodePath,
    cause,
    scheduledAt,
    firedAt: uow.now,
  })
  if (stretch && (stretch.count > 1 || stretch.originals)) {
    row.originals = stretch.originals ?? null
    row.coversUntil = stretch.last
    row.occurrenceCount = Math.min(stretch.count, MOST_OCCURRENCES)
  }
  if (firing.input !== undefined) row.given = { input: firing.input }
  row.idempotencyKey = firing.idempotencyKey ?? null
  row.triggerEventId = firing.event?.id ?? null
  if (firing.retried) inherit(row, firing.retried)
  state.lastRunId = id
  activity.ran = true
  return uow.open(new OpenRun(row, null, revised, uow.configCache))
}

/** The occurrences that a record covers. */
export const spansOf = ({
  scheduledAt,
  coversUntil,
  originals,
}: Pick<ActiveRun, 'scheduledAt' | 'coversUntil' | 'originals'>): Span[] =>
  originals?.map((at) => [at, at]) ?? [[scheduledAt, coversUntil ?? scheduledAt]]

/** Ends a run that was never admitted. */
export function refuse(uow: UnitOfWork, run: OpenRun, reason: RunReason, message: string): OpenRun {
  const status = SKIPPING.includes(reason) ? 'SKIPPED' : 'REJECTED'
  Object.assign(run.row, { status, reason, message, finishedAt: uow.now })
  announceRun(uow, run, status, uow.now)
  if (run.row.parentId !== null) return run
  if (uow.activityOf(run).state.isFollowed) uow.pending.followed.push(run)
  tellOfTrouble(uow, run)
  if (status === 'REJECTED') noteFailure(uow, uow.activityOf(run), run.row)
  return run
}

export function recordStretch(
  uow: UnitOfWork,
  activity: LockedActivity,
  stretch: Stretch,
  reason: RunReason,
  message: string,
): OpenRun {
  return refuse(
    uow,
    openFiring(uow, activity, { cause: 'SCHEDULE', scheduledAt: stretch.first, stretch }),
    reason,
    message,
  )
}
