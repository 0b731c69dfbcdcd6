import type { Principal } from '../../access/caller.js'
import { checkEndpoint } from '../../catalog/endpoints.js'
import { Secrets } from '../../catalog/secrets.js'
import type { ConfigCache } from '../../db/config-cache.js'
import { ALERT_EVENT_TYPES } from '../../model/endpoint-message.js'
import { invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { formatOfReceiver } from '../../targets/outbound/formats/check.js'

/** Refuses an endpoint that the principal may not name, or that no alert would get through to. */
export function checkAlertTo(configCache: ConfigCache, principal: Principal, codes: string[]): void {
  for (const [index, code] of codes.entries()) {
    const field = ['alertTo', String(index)]
    const { events, format, url } = checkEndpoint(configCache, principal, code, field)
    const refuse = (why: string) => invalid(field, `The endpoint ${quoted(code)} ${why}`)
    if (events.length > 0 && !ALERT_EVENT_TYPES.every((type) => events.includes(type)))
      throw refuse(`does not accept alerts. An admin adds ${ALERT_EVENT_TYPES.join(' and ')} to its events.`)
    const needed = formatOfReceiver(new Secrets(field).fillUrl(url)) ?? format
    if (needed !== format)
      throw refuse(`has the format ${format}, which its receiver refuses. An admin saves it with ${needed}.`)
  }
}
