// Takes an activity back to the present after the clock was ahead. What ran in that false future stays settled, and what
// only got a record there comes due again.
import { fromMillis } from '../../db/bulk/table.js'
import { SKEW } from '../../db/clock/clock.js'
import { Activity, Enabling, Revision, type Span } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import { ActiveRun } from '../../db/entities/run.js'
import { lowestIdAt } from '../../db/ids.js'
import { inBoth, type RunTable } from '../../db/run-tables.js'
import { IS_TIMED } from '../../model/lineage.js'
import { isTriggered } from '../../model/definition.js'
import { defaultStartAt } from '../../time/recurrence.js'
import { reconsiderDeferredRuns } from '../activity/calendar-change.js'
import { aim, aimPastPause, disable, enable, hasFuture } from '../activity/enable-disable.js'
import { recurrenceOf } from '../activity/occurrences.js'
import { firstOccurrence, settleAhead, waitingStretches } from '../activity/settled.js'
import { SHIFT_REACH } from '../activity/shifts.js'
import { recordStretch, spansOf } from '../firing/create-run.js'
import { loadRevisions } from '../unit-of-work/load-revisions.js'
import type { LockedActivity } from '../unit-of-work/locked-activity.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

/** Past this many, the runs of the false future are taken to cover all the rest of it. */
const MOST_SPANS = 5000

const NOW = fromMillis('$2')
const TIMED = `activity_id = $1 and parent_id is null and ${IS_TIMED}`
const COVERED = selectList(ActiveRun, 'scheduledAt', 'coversUntil', 'originals')

type Covered = Pick<ActiveRun, 'scheduledAt' | 'coversUntil' | 'originals'>

export const isAhead = ({ state }: LockedActivity, now: number) =>
  Math.max(state.aimedAt ?? now, state.lastOccurrenceAt ?? now) > now + SKEW

export async function rewindActivities(uow: UnitOfWork, activities: LockedActivity[]): Promise<void> {
  if (activities.length === 0) return
  for (const activity of activities) await rewind(uow, activity)
  uow.afterCommit(() =>
    uow.runtime.log.warn(
      { count: activities.length },
      'The clock has been set back, and activities go on from the present',
    ),
  )
}

async function rewind(uow: UnitOfWork, activity: LockedActivity): Promise<void> {
  const { state } = activity
  const { now } = uow
  const { nextOccurrenceAt, nextSlotAt, lastOccurrenceAt, disabledReason } = state
  state.aimedAt = now
  if (lastOccurrenceAt !== null) state.lastOccurrenceAt = Math.min(lastOccurrenceAt, now)
  const pause = await redateEnablings(uow, activity)
  const wasRevised = await redateRevisions(uow, activity)
  if (disabledReason === 'DELETED') return

  const erased = await eraseFalseRecords(uow, activity)
  trimDeferral(activity, now)
  let from = Math.min(now + 1, nextOccurrenceAt ?? Infinity, erased?.original ?? Infinity)
  if (lastOccurrenceAt !== null) state.lastOccurrenceAt = Math.min(lastOccurrenceAt, from - 1)
  await findSettled(uow, activity, from, lastOccurrenceAt)
  state.nextSlotAt = Math.min(now + 1, nextSlotAt ?? Infinity, erased?.slot ?? Infinity)
  // What has come due since the clock jumped is judged again, unless the activity is no longer what it was then.
  const goesOn = !pause && !wasRevised && (disabledReason === null || disabledReason === 'EXHAUSTED')
  if (erased && !goesOn) {
    const then = { state: { ...state, nextOccurrenceAt: erased.original }, definition: erased.definition }
    for (const stretch of waitingStretches(then, now))
      recordStretch(
        uow,
        activity,
        stretch,
        'MISSED',
        'It came due while the clock was wrong, and the activity was changed then.',
      )
    from = state.nextSlotAt = now + 1
  }
  const next = firstOccurrence(activity, from - 1)

  if (pause && (disabledReason === null || disabledReason === 'EXHAUSTED')) {
    state.nextOccurrenceAt = null
    disable(uow, activity, 'BY_USER', pause)
  } else if (disabledReason === 'EXHAUSTED' && hasFuture(activity, next, now)) {
    enable(uow, activity, next)
  } else if (disabledReason === null) {
    if (hasFuture(activity, next, now)) aim(uow, activity, next)
    else disable(uow, activity, 'EXHAUSTED')
  } else {
    aimPastPause(uow, activity)
  }
  activity.ran = true
  if (state.activeRuns > 0 && activity.definition.calendars) await reconsiderDeferredRuns(uow, activity.id)
}

/** Returns the pause that only the false time has ended, if there is one. */
async function redateEnablings({ tx, now }: UnitOfWork, { id }: LockedActivity) {
  const inForce = await tx.em.findOne(Enabling, { activityId: id, at: { $lte: now } }, { orderBy: { at: 'desc' } })
  const rows = await tx.em.find(
    Enabling,
    { activityId: id, at: { $gte: inForce?.at ?? now } },
    { orderBy: { at: 'asc', id: 'asc' } },
  )
  // Just before now, so that what is recorded next comes after them although their ids are higher.
  await tx.em.nativeUpdate(Enabling, { activityId: id, at: { $gte: now } }, { at: now - 1 })
  const index = rows.findLastIndex(({ username }) => username !== null)
  const [paused, resumed] = [rows[index], rows[index + 1]]
  if (paused?.disabledReason !== 'BY_USER' || !resumed || resumed.at <= now) return null
  return { username: paused.username!, note: paused.note, until: resumed.at }
}

/** Returns whether any revision was made in the false future. A default `startAt` from there is made anew, as one more. */
async function redateRevisions(uow: UnitOfWork, activity: LockedActivity): Promise<boolean> {
  const { tx, now } = uow
  const { id: activityId, state, definition } = activity
  const redated = await tx.em.nativeUpdate(Revision, { activityId, createdAt: { $gt: now } }, { createdAt: now })
  if (redated === 0) return false
  const { createdAt, deletedAt } = await tx.em.findOneOrFail(Activity, activityId, {
    fields: ['createdAt', 'deletedAt'],
  })
  await tx.em.nativeUpdate(Activity, activityId, {
    createdAt: Math.min(createdAt, now),
    updatedAt: now,
    deletedAt: deletedAt === null ? null : now,
  })
  const { schedule, timeZone, startAtIsDefault } = definition
  if (!startAtIsDefault || isTriggered(schedule) || state.disabledReason === 'DELETED') return true
  const before = await tx.em.findOne(Revision, { activityId, revision: state.revision - redated })
  if (before && before.definition.startAt === definition.startAt) return true
  const startAt = defaultStartAt(schedule, timeZone, now)
  activity.revised = { definition: { ...definition, startAt }, bytes: activity.revised.bytes }
  state.revision += 1
  uow.added.revisions.push({ activityId, revision: state.revision, ...activity.revised, createdAt: now })
  activity.announce('UPDATED')
  return true
}

/** Removes the records of what was not admitted, and had not come due or was not missed. Returns where the earliest lay. */
async function eraseFalseRecords({ tx, now, configCache }: UnitOfWork, { id, state }: LockedActivity) {
  const erased: (Covered & { revision: number })[] = []
  for (const table of ['active_run', 'run_history']) {
    const rows = await tx.query<(typeof erased)[number]>(
      `delete from ${table} where ${TIMED} and id >= $3 and fired_at > ${NOW} and status in ('SKIPPED', 'REJECTED') and attempt = 0
         and (greatest(scheduled_at, covers_until) > ${NOW} or reason = 'MISSED') returning revision, ${COVERED}`,
      [id, now, lowestIdAt(now)],
    )
    for (const row of rows) erased.push(row)
  }
  if (erased.length === 0) return null
  const originalOf = ({ originals, scheduledAt }: Covered) => originals?.[0] ?? scheduledAt
  const earliest = erased.reduce((a, b) => (originalOf(b) < originalOf(a) ? b : a))
  const [revised] = await loadRevisions(tx, [{ activityId: id, revision: earliest.revision }])
  const newest = 'order by id desc limit 1'
  const [last] = await tx.query<{ id: string }>(
    `${inBoth(configCache, ({ from }) => `select id from ${from} r where activity_id = $1 and parent_id is null ${newest}`)} ${newest}`,
    [id],
  )
  state.lastRunId = last?.id ?? null
  const slot = erased.reduce((least, { scheduledAt }) => Math.min(least, scheduledAt), Infinity)
  return { slot, original: originalOf(earliest), definition: revised!.definition }
}

/** Leaves in the deferral only what has really come due, to be judged again. */
function trimDeferral({ state, definition }: LockedActivity, now: number): void {
  const { deferral } = state
  if (!deferral) return
  const { first } = deferral
  const last = deferral.last <= now ? deferral.last : (recurrenceOf(definition)?.latest(first, now, 1)[0] ?? first)
  const count = last === deferral.last ? deferral.count : 1 + (recurrenceOf(definition)?.count(first, last) ?? 0)
  state.deferral = first > now ? null : { first, last, count: Math.min(count, deferral.count), until: now }
}

/** Rebuilds `settledAhead` from the records that cover anything from `from` on. */
async function findSettled(
  { tx, configCache }: UnitOfWork,
  activity: LockedActivity,
  from: number,
  reached: number | null,
): Promise<void> {
  const { id, state } = activity
  const first = `order by "scheduledAt" limit ${MOST_SPANS}`
  const covering = (table: RunTable) =>
    `select ${COVERED} from ${table.from} r where ${TIMED} and greatest(scheduled_at, covers_until) >= ${NOW} and id >= $3 ${first}`
  const records = await tx.query<Covered>(`${inBoth(configCache, covering)} ${first}`, [
    id,
    from,
    lowestIdAt(from - SHIFT_REACH),
  ])
  const spans: Span[] = records.flatMap(spansOf).filter(([, last]) => last >= from)
  if (records.length === MOST_SPANS && reached !== null) spans.push([records.at(-1)!.scheduledAt, reached])
  if (state.deferral) spans.push([state.deferral.first, state.deferral.last])
  state.settledAhead = null
  settleAhead(activity, spans)
}
