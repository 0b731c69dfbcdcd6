import type { Principal } from '../access/caller.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Endpoint } from '../db/entities/config.js'
import { type Moment, usable } from './usable.js'

/** The endpoint, if it exists and admits the principal. */
export const checkEndpoint = (
  configCache: ConfigCache,
  principal: Principal,
  code: string,
  field: string[],
  moment: Moment = 'saved',
): Endpoint => usable(configCache.endpoints.get(code), principal, 'endpoint', code, field, moment)
