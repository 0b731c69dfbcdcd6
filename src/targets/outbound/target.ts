import type { Optional } from '../../model/inputs.js'
import type { Json } from '../../model/json.js'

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
}

/** The request of a notify rule, whose body is its run's input. */
export const noticeTarget = (endpoint: string, event: string): OutboundTarget => ({
  type: 'OUTBOUND',
  endpoint,
  event,
  body: '{{ input }}',
})
