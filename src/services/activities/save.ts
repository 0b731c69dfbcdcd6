// Puts a new activity, or a new revision of one, into the unit of work.
import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../access/caller.js'
import { tables } from '../../db/bulk/tables.js'
import type { Activity, ActivityState } from '../../db/entities/activity.js'
import { newId } from '../../db/ids.js'
import {
  aim,
  aimPastPause,
  carryPendingOver,
  firstOccurrence,
  hasFuture,
  LockedActivity,
  reachedMaximum,
  reconsiderDeferral,
  reconsiderDeferredRuns,
  reconsiderOwed,
  recordEnabling,
  type Revised,
  revive,
  timingOf,
  type UnitOfWork,
} from '../../engine/index.js'
import { type Definition, ownerOf } from '../../model/definition.js'
import { invalid, type Refusal } from '../../model/refusal.js'
import { facetsOfTarget } from '../../targets/index.js'
import { ZONE_DATA_VERSION } from '../../time/zone-data.js'
import { triggerColumnsOf } from '../../triggers/trigger-columns.js'
import { mostFiresOf } from '../quotas/tallies.js'

type Facets = Omit<Activity, 'id' | 'inlineOf' | 'createdAt' | 'updatedAt' | 'deletedAt' | 'rememberedAt'>

function facetsOf(definition: Definition): Facets {
  const { nodePath, schedule, target } = definition
  const { action = null, workflowCode = null } = facetsOfTarget(target)
  return {
    nodePath,
    key: definition.key ?? null,
    setName: definition.set ?? null,
    mostFires: mostFiresOf(definition),
    name: definition.name ?? null,
    activityType: target.type,
    scheduleKind: schedule.kind,
    action,
    workflowCode,
    createdBy: definition.createdBy,
    owner: ownerOf(definition),
    ownedBy: definition.ownedBy ?? null,
    agentId: definition.agentId ?? null,
    ...triggerColumnsOf(definition),
  }
}

const revisedOf = (definition: Definition): Revised => ({ definition, bytes: JSON.stringify(definition).length })

function newActivity(
  definition: Definition,
  enabled: boolean,
  now: number,
  events: UnitOfWork['events'],
): LockedActivity {
  const id = newId(now)
  const state: ActivityState = {
    id,
    revision: 1,
    disabledReason: enabled ? null : 'BY_USER',
    disabledNote: null,
    disabledUntil: null,
    nextOccurrenceAt: null,
    nextRunAt: null,
    lastOccurrenceAt: null,
    settledAhead: null,
    nextSlotAt: null,
    aimedAt: now,
    zoneData: ZONE_DATA_VERSION,
    reviewAt: null,
    runCount: 0,
    lastRunId: null,
    activeRuns: 0,
    soleRunId: null,
    waitingRuns: 0,
    failureStreak: 0,
    quotaRejections: 0,
    lastTrouble: null,
    alerts: null,
    owed: null,
    overdueAt: null,
    succeededAt: null,
    marks: null,
    deferral: null,
    commits: null,
    isFollowed: null,
    version: 0,
  }
  const activity = new LockedActivity(state, null, revisedOf(definition), events)
  activity.row = Object.assign(facetsOf(definition), {
    id,
    inlineOf: null,
    createdAt: now,
    updatedAt: now,
    deletedAt: null,
    rememberedAt: null,
  })
  return activity
}

function firstFiring(activity: LockedActivity, now: number): number | null {
  const next = firstOccurrence(activity, now, true)
  if (!hasFuture(activity, next, now)) throw neverFires(activity, [])
  return next
}

/** Refuses what `draftActivity` would, with no transaction. */
export const checkFires = (definition: Definition, now: number) =>
  void firstFiring(newActivity(definition, true, now, []), now)

/** A new activity that is not in the unit of work yet, so that a refusal until `addActivity` leaves no trace. */
export function draftActivity(uow: UnitOfWork, definition: Definition, enabled: boolean): LockedActivity {
  const activity = newActivity(definition, enabled, uow.now, uow.events)
  if (enabled) aim(uow, activity, firstFiring(activity, uow.now), uow.now)
  return activity
}

function neverFires(activity: LockedActivity, path: string[]): Refusal {
  const { state, definition } = activity
  if (reachedMaximum(activity)) {
    return invalid(
      [...path, 'maximumRunCount'],
      `The activity would never fire again: it has fired ${state.runCount} times, and its maximumRunCount is ${definition.maximumRunCount}. Raise that, or disable the activity to stop it.`,
    )
  }
  const isBeforeStart =
    definition.schedule.kind === 'ONCE' && definition.schedule.runAt < (definition.startAt ?? -Infinity)
  return invalid(
    [...path, isBeforeStart ? 'startAt' : definition.endAt !== undefined ? 'endAt' : 'schedule'],
    'The activity would never fire: no occurrence lies ahead, between startAt and endAt. Change the schedule or its bounds.',
  )
}

export function addActivity(uow: UnitOfWork, caller: Caller, activity: LockedActivity): void {
  const { added, now } = uow
  const { id: activityId, definition } = activity
  uow.activities.set(activityId, activity)
  added.activities.push(activity.row!)
  added.revisions.push({ activityId, revision: 1, definition, bytes: activity.revised.bytes, createdAt: now })
  for (const agentId of new Set([definition.agentId, caller.agentId]))
    if (agentId) added.grants.push({ activityId, agentId, access: 'WRITE' })
  if (activity.state.disabledReason !== null) recordEnabling(uow, activity, { username: caller.username })
  activity.announce('CREATED')
}

/** The input fields in which two definitions differ. */
export function changedFields(before: Definition, after: Definition): string[] {
  const fields = Object.keys({ ...before, ...after }) as (keyof Definition)[]
  const changed = fields.filter(
    (field) => field !== 'startAtIsDefault' && !isDeepStrictEqual(before[field], after[field]),
  )
  return [...new Set(changed.map((field) => (field === 'overlapPolicyIsChosen' ? 'overlapPolicy' : field)))]
}

/** Gives each activity its next revision. What was overdue is settled already. `field` is where the input has it. */
export async function revise(
  uow: UnitOfWork,
  caller: Caller,
  revisions: { activity: LockedActivity; definition: Definition; field: string[] }[],
): Promise<void> {
  const { now } = uow
  const rowsBefore = revisions.map(({ activity }) => activity.row!)
  for (const { activity, definition, field } of revisions) {
    const { id: activityId, state, definition: before } = activity
    const retimed = !isDeepStrictEqual(timingOf(before), timingOf(definition))
    // A one-off whose instant has passed fires at once, but only when that instant is new.
    const isNew = !isDeepStrictEqual(before.schedule, definition.schedule)
    const hadFuture = hasFuture(activity, state.nextOccurrenceAt ?? firstOccurrence(activity, now), now)
    const pending = retimed ? carryPendingOver(uow, activity, definition) : state.nextOccurrenceAt
    activity.revised = revisedOf(definition)
    const next = pending ?? firstOccurrence(activity, now, isNew)
    // One that had ended already can still be renamed, or given another zone.
    if ((hadFuture || isNew) && !hasFuture(activity, next, now)) throw neverFires(activity, field)
    activity.row = { ...activity.row!, ...facetsOf(definition), updatedAt: now }
    state.revision += 1
    uow.added.revisions.push({ activityId, revision: state.revision, ...activity.revised, createdAt: now })
    activity.announce('UPDATED')
    if (before.succeedWithin !== definition.succeedWithin) reconsiderOwed(uow, activity)
    if (state.disabledReason === 'EXHAUSTED') revive(uow, activity, { username: caller.username }, isNew)
    else if (state.disabledReason !== null) aimPastPause(uow, activity)
    else aim(uow, activity, next, now)
    if (state.waitingRuns > 0) uow.pending.turns.add(activity)
    if (isDeepStrictEqual(before.calendars, definition.calendars)) continue
    reconsiderDeferral(uow, activity)
    if (state.activeRuns > 0) await reconsiderDeferredRuns(uow, activityId)
  }
  tables.activity.update(
    uow.tx,
    revisions.map(({ activity }) => activity.row!),
    rowsBefore,
  )
}
