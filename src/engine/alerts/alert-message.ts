import type { Activity } from '../../db/entities/activity.js'
import type { Alert } from '../../db/entities/alerts.js'
import type { AlertEventType, EndpointMessage } from '../../model/endpoint-message.js'
import { instant } from '../../model/text.js'
import { describeDuration } from '../../time/duration.js'
import { ALERT_PHRASES, labelOf, linkTo } from '../runs/wording.js'

export type Alerted = Pick<Activity, 'name' | 'key' | 'nodePath' | 'deletedAt'>

/** To the second for the first minute, and then to the minute. */
function describeRoughly(ms: number): string {
  const unit = ms < 60_000 ? 1000 : 60_000
  return describeDuration(Math.max(1, Math.round(ms / unit)) * unit)
}

/** It holds what was so at the time, even if the alert has resolved before its opening is sent. */
export function alertMessage(
  type: AlertEventType,
  alert: Omit<Alert, 'endpoints' | 'action'>,
  activity: Alerted,
  publicUrl: string | undefined,
): EndpointMessage {
  const { id, kind, activityId, runId, message, openedAt } = alert
  const { name, key, nodePath, deletedAt } = activity
  const resolvedAt = type === 'alert.resolved' ? alert.resolvedAt! : null
  const label = labelOf(activity, activityId)
  const link = linkTo(publicUrl, activityId, resolvedAt === null ? runId : null)
  const data = {
    alertId: id,
    kind,
    activityId,
    key,
    name,
    nodePath,
    runId,
    message,
    url: link,
    openedAt: instant(openedAt),
    resolvedAt: resolvedAt && instant(resolvedAt),
  }
  const shared = { topic: id, type, link, nodePath, data }
  const { opened, resolved } = ALERT_PHRASES[kind]
  if (resolvedAt === null)
    return { ...shared, id, at: openedAt, tone: 'trouble', title: `${label} ${opened}`, text: message }
  const title = `Resolved: ${label} ${(deletedAt ?? Infinity) <= resolvedAt ? 'was deleted' : resolved}`
  const text = `The ${kind} alert was open for ${describeRoughly(resolvedAt - openedAt)}.`
  return { ...shared, id: `${id}_resolved`, at: resolvedAt, tone: 'allClear', title, text }
}
