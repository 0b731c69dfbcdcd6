// Each alert opened once and resolved once, when the runs say that it should, and the receiver heard of both in order.
import { definitionOf, groupBy } from './history.mjs'

const FAILURES = ['FAILED', 'TIMED_OUT', 'REJECTED']

/** The FAILING alerts that the log's order calls for, as the run that opens each and whether it resolves. */
function dueFailing(history, events) {
  const alerts = []
  let failedAt = null
  for (const [kind, type, , runId] of events) {
    const run = kind === 'run' && history.runs.get(runId)
    const isDeletion = kind === 'activity' && type === 'DELETED'
    const time = run && Number(run.coversUntil ?? run.scheduledAt)
    const isTopLevel = run?.parentId === null
    if (failedAt !== null && (isDeletion || (isTopLevel && type === 'SUCCEEDED' && time >= failedAt))) {
      alerts.at(-1).resolved = true
      failedAt = null
    }
    if (isDeletion) break
    if (!isTopLevel) continue
    const isMissed = type === 'SKIPPED' && run.byPolicy && definitionOf(history, run).missedRunPolicy === 'SKIP'
    if (!isMissed && !FAILURES.includes(type)) continue
    if (failedAt === null) alerts.push({ runId, resolved: false })
    failedAt = Math.max(failedAt ?? time, time)
  }
  return alerts
}

const spell = (alerts) => alerts.map(({ runId, resolved }) => `${runId} ${resolved ? 'resolved' : 'open'}`).sort()

function* faultsOfMessages({ id, resolved }, messages) {
  const first = (type, isWanted = () => true) => messages.find((each) => each.type === type && isWanted(each))
  const taken = (type) => first(type, ({ acceptedAt }) => acceptedAt !== null)
  const [opening, ending] = [taken('alert.opened'), first('alert.resolved')]
  if (!opening) yield `The receiver never took the opening of alert ${id}.`
  if (resolved && !taken('alert.resolved')) yield `The receiver never took the resolving of alert ${id}.`
  if (!resolved && ending) yield `The receiver heard that alert ${id} resolved, and it is open.`
  if (opening && ending && ending.at < opening.acceptedAt)
    yield `Alert ${id} resolved before it opened, at the receiver.`
  if (new Set(messages.map(({ webhookId }) => webhookId)).size > (resolved ? 2 : 1))
    yield `A repeat of a message of alert ${id} came under a new webhook-id.`
}

export function* alerts(history) {
  const alertsOf = groupBy(history.alerts, ({ activityId }) => activityId)
  const eventsOf = groupBy(history.log, ([, , activityId]) => activityId)
  for (const { id } of history.activities.values()) {
    const [own, events] = [alertsOf.get(id) ?? [], eventsOf.get(id) ?? []]
    const announced = (wanted) => events.filter(([, type]) => type === wanted).length
    const resolved = own.filter((alert) => alert.resolved).length
    if (announced('ALERT_OPENED') !== own.length || announced('ALERT_RESOLVED') !== resolved)
      yield `The log does not open each of the ${own.length} alerts of ${id} once, and resolve ${resolved} once.`
    if (announced('DELETED') > 0 && resolved < own.length) yield `Activity ${id} was deleted, and has an open alert.`
    const [found, due] = [spell(own.filter(({ kind }) => kind === 'FAILING')), spell(dueFailing(history, events))]
    if (String(found) !== String(due)) yield `The runs of ${id} call for the alerts [${due}], and it has [${found}].`
  }
  const messagesOf = groupBy(history.alertMessages, ({ alertId }) => alertId)
  for (const alert of history.alerts) {
    yield* faultsOfMessages(alert, messagesOf.get(alert.id) ?? [])
    messagesOf.delete(alert.id)
  }
  for (const id of messagesOf.keys()) yield `The receiver heard of alert ${id}, which has no record.`
}
