// All that the checks look at: the database's rows, and what the outside saw.
import { inBoth } from '../../dist/src/db/run-tables.js'
import { decodeBatch } from '../../dist/src/events/batch-format.js'
import { SOURCE } from '../work/catalog.mjs'

const COLUMNS = `id, activity_id as "activityId", revision, parent_id as "parentId",
  step_id as "stepId", cause, status, reason, scheduled_at as "scheduledAt", covers_until as "coversUntil",
  occurrence_count as "occurrenceCount", fired_at as "firedAt", started_at as "startedAt", finished_at as "finishedAt",
  attempt, output, retry_of as "retryOf", idempotency_key as "idempotencyKey", trigger_event_id as "triggerEventId",
  message like '%The missed-run policy is%' as "byPolicy"`
const BOTH = inBoth({ isDistributed: true }, ({ from }) => `select ${COLUMNS} from ${from} r`)
const RUNS = `select r.*, node_path as "nodePath" from ${BOTH} r join activity a on a.id = r."activityId" order by r.id`
const ACTIVITIES = `select id, owner, active_runs as "activeRuns", waiting_runs as "waitingRuns"
  from activity join activity_state using (id)`
const REVISIONS = 'select activity_id as "activityId", definition, created_at as at from revision order by revision'
const ENABLINGS = `select activity_id as "activityId", at, disabled_reason is null as enabled, note from enabling
  order by at, id`
const ALERTS = `select id, activity_id as "activityId", kind, run_id as "runId", resolved_at is not null as resolved from alert`
const LOG = 'select position, events from log_entry e join log_batch b on b.id = e.batch_id order by position'

/** Map.groupBy, which Node 20 lacks. */
export function groupBy(items, keyOf) {
  const groups = new Map()
  for (const item of items) {
    const key = keyOf(item)
    if (groups.has(key)) groups.get(key).push(item)
    else groups.set(key, [item])
  }
  return groups
}

export async function readHistory(database, { journal, receiver, subscribers, balances, complaints }) {
  const runs = await database.query(RUNS)
  const ofActivity = (rows) => groupBy(rows, ({ activityId }) => activityId)
  const runsOf = ofActivity(runs.filter(({ parentId }) => parentId === null))
  const revisionsOf = ofActivity(await database.query(REVISIONS))
  const enablingsOf = ofActivity(await database.query(ENABLINGS))
  const activities = (await database.query(ACTIVITIES)).map((activity) => ({
    ...activity,
    runs: runsOf.get(activity.id) ?? [],
    revisions: revisionsOf.get(activity.id),
    enablings: enablingsOf.get(activity.id) ?? [],
  }))
  const entries = (await database.query(LOG)).map((entry) => ({ ...entry, events: decodeBatch(entry.events) }))
  const byId = (rows) => new Map(rows.map((row) => [row.id, row]))
  return {
    runs: byId(runs),
    activities: byId(activities),
    triggerEvents: byId(
      await database.query('select id, source_event_id as "sourceEventId" from trigger_event where source = $1', [
        SOURCE,
      ]),
    ),
    entries: entries.map(({ position, events }) => ({ position, size: events.length })),
    /** The runs' events, in commit order. */
    events: entries.flatMap(({ events }) =>
      events.flatMap(([kind, type, , runId, , , attempt]) => (kind === 'run' ? [{ type, runId, attempt }] : [])),
    ),
    deliveries: receiver.deliveries,
    /** All events as they are stored, in commit order. */
    log: entries.flatMap(({ events }) => events),
    alerts: await database.query(ALERTS),
    alertMessages: receiver.alertMessages,
    journal,
    subscribers,
    balances,
    complaints,
  }
}

export const wasAdmitted = ({ status }) => status !== 'SKIPPED' && status !== 'REJECTED'
export const definitionOf = ({ activities }, run) =>
  activities.get(run.activityId).revisions[run.revision - 1].definition
export const isEnding = (type) =>
  ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'CANCELLED', 'SKIPPED', 'REJECTED'].includes(type)
/** The number of the delivery whose answer is the run's output, or NaN. */
export const receiptOf = ({ output }) => Number(/^receipt (\d+)/.exec(output?.body)?.[1])
