import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import { fromMillis } from '../../db/bulk/table.js'
import { Revision, type Span } from '../../db/entities/activity.js'
import { ActiveRun } from '../../db/entities/run.js'
import { movedInto, recurrenceOf, SHIFT_REACH, spanAround } from '../../engine/index.js'
import type { RunCause, RunStatus, Verdict } from '../../model/enums.js'
import { isTimed, ORIGINAL_CAUSE, originalCauseOf } from '../../model/lineage.js'
import { inStep, instant } from '../../model/text.js'
import type { App } from '../app.js'
import { readId } from '../ids.js'
import { findNoWorkerMessage } from '../runs/no-worker.js'
import { summariesWhere } from '../runs/read.js'
import type { RunSummary } from '../runs/summary.js'
import { describeSchedule } from './describe.js'
import { disablingBefore } from './disabling.js'
import { explainAhead } from './explain-ahead.js'
import { explainFollower } from './explain-follower.js'
import { historyStart } from './history.js'
import { readActivities } from './read.js'
import { endOfTyped } from './typed-instant.js'

export interface Explanation {
  verdict: Verdict
  message: string
  run: RunSummary | null
}

const WINDOW = 60_000

const VERDICTS: Record<RunStatus, [Verdict, string]> = {
  QUEUED: ['QUEUED', 'was fired, and its run waits to start'],
  RUNNING: ['RUNNING', 'is running'],
  RETRYING: ['RUNNING', 'failed an attempt, and will be retried'],
  CANCELLING: ['RUNNING', 'is being cancelled'],
  SUCCEEDED: ['SUCCEEDED', 'ran and succeeded'],
  FAILED: ['FAILED', 'ran and failed'],
  TIMED_OUT: ['FAILED', 'timed out'],
  CANCELLED: ['CANCELLED', 'was cancelled'],
  SKIPPED: ['SKIPPED', 'was skipped'],
  REJECTED: ['REJECTED', 'was rejected'],
}

const SUBJECTS: Partial<Record<RunCause, string>> = { EVENT: 'The event', AFTER: 'The firing for the run that ended' }

const HOW: Partial<Record<RunCause, string>> = {
  BACKFILL: ' was backfilled, and',
  CATCH_UP: ' was caught up late, and',
  RETRY: ' was retried, and',
}

const answer = (verdict: Verdict, message: string, run: RunSummary | null = null): Explanation => ({
  verdict,
  message,
  run,
})

/** Answers for the latest occurrence in the minute up to `at`, by the revision and the enabled state of that time. */
export async function explain(
  app: App,
  caller: Caller,
  { id, at }: { id: string; at: number },
): Promise<Explanation | null> {
  permit(caller, 'explain')
  const [view] = await readActivities(app, caller, [readId(id, ['id'])])
  if (!view) return null
  const window: Span = [at - WINDOW + 1, endOfTyped(at)]
  const revisions = await revisionsAround(app, view, window)
  const followed = revisions[0] && (await explainFollower(app, caller, view, revisions[0], window))
  if (followed)
    return 'id' in followed
      ? explainRecord(app, view, followed.scheduledAt, followed)
      : answer(followed.verdict, followed.message)
  const recorded = await latestRun(
    app,
    view,
    `${ORIGINAL_CAUSE} <> 'MANUAL' and scheduled_at between ${fromMillis('$2')} and ${fromMillis('$3')}`,
    window,
    '"scheduledAt" desc',
  )
  const latest = Math.max(
    latestOccurrence(revisions, window),
    recorded?.scheduledAt ?? -Infinity,
    await latestMoved(app, view, window),
  )
  const occurrence =
    latest > -Infinity
      ? latest
      : movedInto(app.configCache, view.definition, view.state, window, app.clock.now()).at(-1)?.original
  if (occurrence === undefined) return explainNothingDue(app, view, revisions[0], at)
  const run = await recordOf(app, view, occurrence)
  return run ? explainRecord(app, view, occurrence, run) : explainNoRecord(app, view, occurrence)
}

/** The revisions that were in force in the window, newest first. */
async function revisionsAround({ db: { em } }: App, { state: { id: activityId } }: ActivityView, [from, to]: Span) {
  const newest = { orderBy: { revision: 'desc' } } as const
  const first = await em.findOne(
    Revision,
    { activityId, createdAt: { $lt: from } },
    { ...newest, fields: ['revision'] },
  )
  return em.find(
    Revision,
    { activityId, createdAt: { $lte: to }, revision: { $gte: first?.revision ?? 1 } },
    { ...newest, limit: 100 },
  )
}

function latestOccurrence(revisions: Revision[], [from, to]: Span): number {
  let through = to
  for (const { definition, createdAt } of revisions) {
    const after = Math.max(from - 1, createdAt)
    const [latest] = after < through ? (recurrenceOf(definition)?.latest(after, through, 1) ?? []) : []
    if (latest !== undefined) return latest
    through = createdAt
  }
  return -Infinity
}

/** The latest original time in the window that has a record. One that ran early has it even if the schedule has changed since. */
async function latestMoved(app: App, { state }: ActivityView, [first, last]: Span): Promise<number> {
  const near = `activity_id = $1 and covers_until >= ${fromMillis('$2')} and scheduled_at <= ${fromMillis('$3')} and originals is not null`
  const runs = await app.db.query<RunSummary>(summariesWhere(app, near), [state.id, first, last])
  const inside = runs.flatMap(({ originals }) => originals!).filter((at) => at >= first && at <= last)
  return inside.reduce((latest, at) => Math.max(latest, at), -Infinity)
}

async function latestRun(
  app: App,
  { state }: ActivityView,
  condition: string,
  values: unknown[],
  order = 'id desc',
): Promise<RunSummary | undefined> {
  const [run] = await app.db.query<RunSummary>(
    `${summariesWhere(app, `activity_id = $1 and parent_id is null and ${condition}`)} order by ${order} limit 1`,
    [state.id, ...values],
  )
  return run
}

/**
 * The latest record that names the occurrence, since a backfill's or a retry's comes after its own. Else, unless it still waits, one
 * whose stretch holds it, and last the run that others were moved to its time for.
 */
async function recordOf(app: App, view: ActivityView, occurrence: number): Promise<RunSummary | undefined> {
  const at = fromMillis('$2')
  const find = (condition: string, order?: string) => latestRun(app, view, condition, [occurrence], order)
  const near = `covers_until >= ${at} and scheduled_at <= ${at} + interval '${SHIFT_REACH} ms'`
  const named =
    (await find(`${ORIGINAL_CAUSE} <> 'MANUAL' and scheduled_at = ${at} and originals is null`)) ??
    (await find(`${near} and originals::jsonb @> to_jsonb($2::float8)`))
  if (named || isUnsettled(view, occurrence)) return named
  return (
    (await find(
      `covers_until >= ${at} and scheduled_at < ${at} and originals is null`,
      '"scheduledAt" desc, id desc',
    )) ?? (await find(`scheduled_at = ${at} and originals is not null`))
  )
}

const isUnsettled = ({ state }: ActivityView, occurrence: number) =>
  occurrence >= (state.nextOccurrenceAt ?? Infinity) && !spanAround(state.settledAhead, occurrence)

function describeSharing({ occurrenceCount, originals, scheduledAt, status }: RunSummary, occurrence: number): string {
  if (status === 'SKIPPED' && (originals === null || occurrenceCount > 1)) return ''
  const others = occurrenceCount > 1 ? `, with ${occurrenceCount - 1} more, into one run` : ''
  if (originals === null) return others && ` A calendar deferred it${others}.`
  if (occurrence !== scheduledAt) return ` A calendar moved it to ${instant(scheduledAt)}${others}.`
  const moved = originals.filter((at) => at !== scheduledAt)
  return ` A calendar moved ${moved.length === 1 ? 'the occurrence' : `${moved.length} occurrences, the first`} of ${instant(moved[0]!)} here.`
}

async function explainRecord(app: App, view: ActivityView, occurrence: number, run: RunSummary): Promise<Explanation> {
  const [verdict, phrase] = VERDICTS[run.status]
  const subject = `${SUBJECTS[originalCauseOf(run)] ?? 'The occurrence'} at ${instant(occurrence)}`
  const message = (await findNoWorkerMessage(app, run)) ?? run.message
  const why = message === null ? '' : ` ${message}`
  if (run.status === 'SKIPPED' && run.reason === 'OVERLAP') {
    return answer(
      'DEDUPLICATED',
      `${subject} did not run, because another run stood in for it.${why} Set another overlapPolicy to run each one.`,
      run,
    )
  }
  if (run.reason === 'MISSED') {
    const ranInstead = `cause = 'CATCH_UP' and status not in ('SKIPPED', 'REJECTED') and id > $2 and fired_at = ${fromMillis('$3')}`
    const standIn = await latestRun(
      app,
      view,
      `${ranInstead} and scheduled_at between ${fromMillis('$4')} and ${fromMillis('$3')}`,
      [run.id, run.firedAt, run.scheduledAt],
    )
    if (standIn)
      return answer(
        'DEDUPLICATED',
        `${subject} did not run, and the catch-up run ${standIn.id} stood in for it.${why}`,
        run,
      )
  }
  const shared = describeSharing(run, occurrence) + (await describeWaits(app, run))
  return answer(verdict, `${subject}${HOW[run.cause] ?? ''} ${phrase}.${why}${shared}${cureFor(run, verdict)}`, run)
}

/** What the steps of a running workflow wait for. */
async function describeWaits({ db }: App, { id, status, workflowVersion }: RunSummary): Promise<string> {
  if (status !== 'RUNNING' || workflowVersion === null) return ''
  const waiting = { parentId: id, status, stepId: { $ne: null }, message: { $ne: null } }
  const steps = await db.em.find(ActiveRun, waiting, {
    fields: ['stepId', 'message'],
    orderBy: { seq: 'asc' },
    limit: 5,
  })
  return steps.map(({ stepId, message }) => ` ${inStep(stepId!, message!)}`).join('')
}

function cureFor(run: RunSummary, verdict: Verdict): string {
  if (verdict === 'FAILED' || verdict === 'CANCELLED') return ' A retry runs it again.'
  if (verdict !== 'SKIPPED' && verdict !== 'REJECTED') return ''
  return isTimed(run) && run.cause !== 'RETRY' ? ' A backfill runs it now.' : ' A retry runs it now.'
}

async function explainNoRecord(app: App, view: ActivityView, occurrence: number): Promise<Explanation> {
  const { state } = view
  const now = app.clock.now()
  const subject = `The occurrence at ${instant(occurrence)}`
  const disabling = await disablingBefore(app, view, occurrence)
  if (disabling) {
    const cure =
      disabling.disabledReason === 'DELETED'
        ? ''
        : occurrence > now
          ? ' Enable it before then.'
          : ' Time spent disabled is not caught up, but a backfill runs it.'
    return answer('DISABLED', `${subject} ${occurrence > now ? 'will' : 'did'} not fire: ${disabling.words}.${cure}`)
  }
  const { deferral } = state
  if (deferral && !isUnsettled(view, occurrence) && occurrence >= deferral.first && occurrence <= deferral.last) {
    return answer('NOT_YET', `${subject} lies inside a calendar, which defers it to ${instant(deferral.until)}.`)
  }
  if (occurrence > now || isUnsettled(view, occurrence)) {
    const { verdict, message } = await explainAhead(app, view, occurrence)
    return answer(verdict, `${subject} ${message}`)
  }
  return unknown(subject, await historyStart(app, app.db, now))
}

const unknown = (subject: string, start: number) =>
  answer(
    'UNKNOWN',
    `${subject} is older than the history that is kept, which begins at ${instant(start)}. PUNCTUAL_KEEP_RUNS sets how long that is.`,
  )

async function explainNothingDue(
  app: App,
  view: ActivityView,
  revision: Revision | undefined,
  at: number,
): Promise<Explanation> {
  const { createdAt } = view.activity
  if (at < createdAt)
    return answer('NOT_DUE', `The activity did not exist at ${instant(at)}: it was created at ${instant(createdAt)}.`)
  const recurrence = revision && recurrenceOf(revision.definition)
  const start = await historyStart(app, app.db, app.clock.now())
  if (!revision || (!recurrence && at < start)) return unknown(instant(at), start)
  const manual = await latestRun(
    app,
    view,
    `scheduled_at > ${fromMillis('$2')} and scheduled_at <= ${fromMillis('$3')}`,
    [at - WINDOW, endOfTyped(at)],
  )
  const next = recurrence?.next(at) ?? null
  const sentences = [
    `Nothing was due in the minute up to ${instant(at)}. The schedule of revision ${revision.revision} is: ${describeSchedule(revision.definition)}.`,
    next === null ? '' : `Its next occurrence after that is ${instant(next)}.`,
    manual ? `It was run by hand then, as run ${manual.id}.` : '',
  ]
  return answer('NOT_DUE', sentences.filter(Boolean).join(' '))
}
