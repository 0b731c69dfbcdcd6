import type { Principal } from '../../access/caller.js'
import { checkEndpoint } from '../../catalog/endpoints.js'
import { Secrets } from '../../catalog/secrets.js'
import type { ConfigCache } from '../../db/config-cache.js'
import { ALERT_EVENT_TYPES } from '../../model/endpoint-message.js'
import { invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { formatOfReceiver } from '../../targets/outbound/formats/check.js'

/** Refuses an endpoint that the principal may not name, or whose receiver would take no alert or notify rule's message. */
export function checkMessageEndpoint(configCache: ConfigCache, principal: Principal, code: string, field: string[]) {
  const endpoint = checkEndpoint(configCache, principal, code, field)
  const { format, url } = endpoint
  const needed = formatOfReceiver(new Secrets(field).fillUrl(url)) ?? format
  if (needed === format) return endpoint
  throw invalid(
    field,
    `The endpoint ${quoted(code)} has the format ${format}, which its receiver refuses. An admin saves it with ${needed}.`,
  )
}

export function checkAlertTo(configCache: ConfigCache, principal: Principal, codes: string[]): void {
  for (const [index, code] of codes.entries()) {
    const field = ['alertTo', String(index)]
    const { events } = checkMessageEndpoint(configCache, principal, code, field)
    if (events.length === 0 || ALERT_EVENT_TYPES.every((type) => events.includes(type))) continue
    throw invalid(
      field,
      `The endpoint ${quoted(code)} does not accept alerts. An admin adds ${ALERT_EVENT_TYPES.join(' and ')} to its events.`,
    )
  }
}
