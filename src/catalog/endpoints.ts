import { admits, type Principal } from '../access/caller.js'
import type { Credentials } from '../access/credentials.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Endpoint } from '../db/entities/config.js'
import { type Definition, ownerOf } from '../model/definition.js'
import type { EndpointFormat } from '../model/enums.js'
import { type Moment, usable } from './usable.js'

/** The endpoint, if it exists and admits the principal. */
export const checkEndpoint = (
  configCache: ConfigCache,
  principal: Principal,
  code: string,
  field: string[],
  moment: Moment = 'saved',
): Endpoint => usable(configCache.endpoints.get(code), principal, 'endpoint', code, field, moment)

/** Whether an activity's own `alertTo` may name it. A disabled user counts too, since that is cause for an alert. */
export function admitsAlerts({ groups }: Endpoint, credentials: Credentials, definition: Definition): boolean {
  const user = credentials.user(ownerOf(definition))
  const isAdmin = user?.role === 'ADMIN' && definition.agentId === undefined
  return admits(groups, { username: ownerOf(definition), isAdmin, groups: user?.groups ?? [], agentId: null })
}

/** At most `count` attempts in any `period`. */
export interface Rate {
  count: number
  period: number
}

const MINUTE = 60_000

/** Slack takes a message a second, in short bursts. PagerDuty takes about 120 a minute for each key. */
const RECEIVERS_RATES: Partial<Record<EndpointFormat, Rate>> = {
  SLACK: { count: 5, period: 5000 },
  PAGERDUTY: { count: 120, period: MINUTE },
}

export function rateOf(endpoint: Endpoint | undefined): Rate | undefined {
  if (!endpoint) return undefined
  const { ratePerMinute, format } = endpoint
  return ratePerMinute === null ? RECEIVERS_RATES[format] : { count: ratePerMinute, period: MINUTE }
}
