import type { EndpointMessage } from '../../model/endpoint-message.js'
import type { Optional } from '../../model/inputs.js'
import type { Json } from '../../model/json.js'
import type { Target } from '../../model/target.js'

export type OutboundInput = Optional<{
  url: string
  endpoint: string
  event: string
  method: string
  headers: unknown
  body: unknown
}>

export interface OutboundTarget {
  type: 'OUTBOUND'
  url?: string
  /** An admin wrote this request, so its URL may reach a loopback or private address, and its headers name secrets. */
  trusted?: true
  endpoint?: string
  event?: string
  method?: string
  headers?: Record<string, string>
  body?: Json
  /** Of an alert or a notify rule, in place of a body. Its endpoint's format words it as it is sent. */
  message?: EndpointMessage
}

/** The request of a notify rule, but for its message. */
export const noticeTarget = (endpoint: string, event: string): OutboundTarget => ({ type: 'OUTBOUND', endpoint, event })

/** One that an earlier version stored has a body, and no message. */
export function subjectOfNotice(notice: Target): { endpoint: string; title: string } {
  const { endpoint, event, message } = notice as OutboundTarget
  return { endpoint: endpoint!, title: message?.title ?? event! }
}
