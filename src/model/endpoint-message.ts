import type { JsonObject } from './json.js'

export const ALERT_EVENT_TYPES = ['alert.opened', 'alert.resolved'] as const
export type AlertEventType = (typeof ALERT_EVENT_TYPES)[number]

/** What an alert or a notify rule tells an endpoint, before the endpoint's format words it. */
export type EndpointMessage = {
  /** The same in each attempt. */
  id: string
  /** The same in all messages about one thing: an alert's id, or else `id`. */
  topic: string
  /** Like `alert.opened` or `run.failed`. */
  type: string
  at: number
  tone: 'trouble' | 'allClear' | 'news'
  title: string
  text: string
  link: string | null
  nodePath: string
  /** For programs. */
  data: JsonObject
}
