import type { Caller } from '../../access/caller.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { Span } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import { type Run, RunHistory } from '../../db/entities/run.js'
import { inBoth } from '../../db/run-tables.js'
import {
  admit,
  type LockedActivity,
  prepareAdmission,
  recurrenceOf,
  settleBeforeEdit,
  SHIFT_REACH,
  spansOf,
  type UnitOfWork,
  waitingStretches,
} from '../../engine/index.js'
import { LIMITS } from '../../model/limits.js'
import { isTimed } from '../../model/lineage.js'
import { invalid, tooLarge } from '../../model/refusal.js'
import { instant } from '../../model/text.js'
import type { App } from '../app.js'
import { mutateOrDryRun } from '../dry-run.js'
import { COVERS } from '../runs/covering.js'
import { historyStart } from './history.js'
import { openActivity } from './open.js'
import { endOfTyped } from './typed-instant.js'

/** The occurrences of a range that are looked at, of which at most 1,000 are queued. */
const MOST_EXAMINED = 100_000

export function backfill(
  app: App,
  caller: Caller,
  { id, from, to, dryRun }: { id: string; from: number; to: number; dryRun?: boolean | null },
): Promise<{ queued: number; deduplicated: number; rejected: number; message: string | null }> {
  return mutateOrDryRun(app, caller, { operation: 'backfill', activityId: id, dryRun }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, id, ['id'])
    const occurrences = await occurrencesIn(app, uow, activity, from, endOfTyped(to))
    await settleBeforeEdit(uow, [activity])
    const missing = uncovered(occurrences, await coveredSpans(uow, activity, from, endOfTyped(to)))
    if (missing.length > LIMITS.queuedOccurrences) {
      const last = instant(missing[LIMITS.queuedOccurrences - 1]!)
      throw tooLarge(
        ['to'],
        `${missing.length} occurrences in the range never ran, and the limit is ${LIMITS.queuedOccurrences}. Backfill up to ${last} first.`,
      )
    }
    await prepareAdmission(uow, [activity])
    const runs = missing.map((scheduledAt, index) => {
      if (uow.isFull) {
        throw tooLarge(
          ['to'],
          `The first ${index} occurrences fill in 16 MiB of templates, which is the limit for one backfill. Backfill up to ${instant(missing[index - 1] ?? from)} first.`,
        )
      }
      return admit(uow, activity, { cause: 'BACKFILL', scheduledAt, patient: true })
    })
    const rejected = runs.filter(({ row }) => row.status === 'REJECTED')
    const queued = runs.length - rejected.length
    audit.changes = { from: instant(from), to: instant(to), queued }
    return {
      queued,
      deduplicated: occurrences.length - missing.length,
      rejected: rejected.length,
      message: rejected[0]?.row.message ?? null,
    }
  })
}

async function occurrencesIn(
  app: App,
  { tx, now }: UnitOfWork,
  { definition }: LockedActivity,
  from: number,
  to: number,
): Promise<number[]> {
  const recurrence = recurrenceOf(definition)
  if (!recurrence)
    throw invalid(
      ['id'],
      'The activity waits for events, or follows another, so it has no occurrences. Retry its runs, or publish the events again.',
    )
  if (to < from) throw invalid(['to'], `${instant(to)} is before \`from\`. Swap the two.`)
  if (from > now) throw invalid(['from'], `${instant(from)} is in the future, and a backfill is for the past.`)
  const start = await historyStart(app, tx, now)
  if (from < start) {
    throw invalid(
      ['from'],
      `History is kept from ${instant(start)}, so what ran before then is not known. Begin at that instant or later.`,
    )
  }
  const through = Math.min(to, now)
  const count = recurrence.count(from - 1, through)
  if (count > MOST_EXAMINED) {
    throw tooLarge(
      ['to'],
      `The range has ${count} occurrences, and the limit is ${MOST_EXAMINED}, of which ${LIMITS.queuedOccurrences} can be queued. Narrow it.`,
    )
  }
  return recurrence.latest(from - 1, through, count)
}

/** What has run, is running, or is still going to fire by itself. */
async function coveredSpans(
  uow: UnitOfWork,
  { id, state, definition, active }: LockedActivity,
  from: number,
  to: number,
): Promise<Span[]> {
  const ran = `activity_id = $1 and ${COVERS}`
  const columns = selectList(RunHistory, 'scheduledAt', 'coversUntil', 'originals')
  const runs = await uow.tx.query<Pick<Run, 'scheduledAt' | 'coversUntil' | 'originals'>>(
    inBoth(
      uow.configCache,
      (table) => `select ${columns} from ${table.from} r
        where ${ran} and covers_until is null and scheduled_at between ${fromMillis('$2')} and ${fromMillis('$3')}
      union all select ${columns} from ${table.from} r
        where ${ran} and covers_until >= ${fromMillis('$2')} and scheduled_at <= ${fromMillis('$4')}`,
    ),
    [id, from, to, to + SHIFT_REACH],
  )
  const unwritten = active.map(({ row }) => row).filter(isTimed)
  const waiting = waitingStretches({ state, definition }, uow.now)
  if (state.deferral) waiting.push(state.deferral)
  const spans = [...[...runs, ...unwritten].flatMap(spansOf), ...waiting.map(({ first, last }): Span => [first, last])]
  return spans.sort(([a], [b]) => a - b)
}

function uncovered(occurrences: number[], spans: Span[]): number[] {
  let index = 0
  let coveredUntil = -Infinity
  return occurrences.filter((at) => {
    for (; index < spans.length && spans[index]![0] <= at; index++)
      coveredUntil = Math.max(coveredUntil, spans[index]![1])
    return at > coveredUntil
  })
}
