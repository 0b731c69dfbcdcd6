// Why a follower ran or did not, by what its source did.
import type { Caller } from '../../access/caller.js'
import type { ActivityView } from '../../db/activity-view.js'
import { fromMillis } from '../../db/bulk/table.js'
import type { Revision, Span } from '../../db/entities/activity.js'
import { TriggerMatch } from '../../db/entities/messages.js'
import { lowestIdAt } from '../../db/ids.js'
import { inBoth } from '../../db/run-tables.js'
import type { After } from '../../model/definition.js'
import type { Verdict } from '../../model/enums.js'
import { instant, quoted } from '../../model/text.js'
import type { App } from '../app.js'
import { summariesWhere } from '../runs/read.js'
import { type RunSummary, SUMMARY_COLUMNS } from '../runs/summary.js'
import { disablingBefore } from './disabling.js'
import { historyStart } from './history.js'
import { readActivities } from './read.js'

/** One long run may have many skipped ones behind it. */
const RUNS_SEARCHED = 1000
/** How far an id can be ahead of its firing. */
const ID_LEAD = 1000

type Because = { verdict: Verdict; message: string }

/** The run that ended last in the window, or else one that was under way, or else the one that had ended last. */
async function runOfSource(app: App, { sourceId, on }: After, [from, to]: Span): Promise<RunSummary | undefined> {
  const latest = inBoth(
    app.configCache,
    (table) => `select ${SUMMARY_COLUMNS} from ${table.from} r
      where activity_id = $1 and parent_id is null and id < $2 order by id desc limit ${RUNS_SEARCHED}`,
  )
  const rows = await app.db.query<RunSummary>(`select * from ${latest} r order by "finishedAt" desc, id desc`, [
    sourceId,
    lowestIdAt(to + ID_LEAD),
  ])
  const runs = rows.filter(({ firedAt }) => firedAt <= to)
  const hasEnded = ({ finishedAt }: RunSummary) => finishedAt !== null && finishedAt <= to
  const ended = runs.filter((run) => hasEnded(run) && (run.reason !== 'OVERLAP' || on.includes(run.status)))
  return ended.find(({ finishedAt }) => finishedAt! >= from) ?? runs.filter((run) => !hasEnded(run)).at(-1) ?? ended[0]
}

/** Its record for that run, or why it has none. Null for any other activity, and for a caller who does not see the source. */
export async function explainFollower(
  app: App,
  caller: Caller,
  view: ActivityView,
  revision: Revision,
  window: Span,
): Promise<RunSummary | Because | null> {
  const after = revision.definition.schedule
  if (after.kind !== 'AFTER') return null
  const [source] = await readActivities(app, caller, [after.sourceId])
  if (!source) return null
  const name = quoted(after.key)
  const run = await runOfSource(app, after, window)
  const { deletedAt } = source.activity
  if (deletedAt !== null && deletedAt < window[0] && (run ? (run.finishedAt ?? Infinity) : 0) < window[0])
    return {
      verdict: 'NOT_DUE',
      message: `It follows ${name}, which was deleted at ${instant(deletedAt)}. Save its schedule again once another has that key.`,
    }
  if (!run) {
    if (window[1] < (await historyStart(app, app.db, app.clock.now()))) return null
    return { verdict: 'NOT_DUE', message: `It follows ${name}, which had not run by then.` }
  }
  const subject = `It follows ${name}, whose run ${run.id}`
  if (run.finishedAt === null || run.finishedAt > window[1])
    return { verdict: 'NOT_YET', message: `${subject} had not ended by then.` }
  // A firing that was rejected for lack of rights keeps nothing of the event.
  const isForIt = `scheduled_at = ${fromMillis('$2')} and coalesce(trigger_event_id = $3, cause = 'AFTER')`
  const [record] = await app.db.query<RunSummary>(
    `${summariesWhere(app, `activity_id = $1 and parent_id is null and ${isForIt}`)} order by id desc limit 1`,
    [view.state.id, run.finishedAt, run.id],
  )
  if (record) return record
  const { verdict, message } = await whyNoRecord(app, view, revision, run)
  return { verdict, message: `${subject} ended ${run.status} at ${instant(run.finishedAt)}. ${message}` }
}

async function whyNoRecord(app: App, view: ActivityView, revision: Revision, run: RunSummary): Promise<Because> {
  const { schedule, startAt = -Infinity, endAt = Infinity } = revision.definition
  const { on } = schedule as After
  const endedAt = run.finishedAt!
  const notDue = (message: string): Because => ({ verdict: 'NOT_DUE', message })
  if (!on.includes(run.status))
    return notDue(`It fires only after ${on.join(' or ')}. Add ${run.status} to \`on\` to follow such runs too.`)
  if (endedAt < startAt) return notDue(`That is before its startAt, ${instant(startAt)}.`)
  if (endedAt > endAt) return notDue(`That is after its endAt, ${instant(endAt)}.`)
  const disabling = await disablingBefore(app, view, endedAt + 1)
  if (disabling) return { verdict: 'DISABLED', message: `It did not fire: ${disabling.words}.` }
  if (await app.db.em.count(TriggerMatch, { activityId: view.state.id, eventId: run.id }))
    return { verdict: 'NOT_YET', message: 'It is about to fire.' }
  if (endedAt <= revision.createdAt)
    return notDue(
      `That is before it got this schedule, with revision ${revision.revision} at ${instant(revision.createdAt)}.`,
    )
  return {
    verdict: 'UNKNOWN',
    message: 'It has no record of that: it was changed or disabled just then, or the record is no longer kept.',
  }
}
