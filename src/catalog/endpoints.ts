import type { Principal } from '../access/caller.js'
import type { Rules } from '../db/config-cache.js'
import type { Endpoint } from '../db/entities/config.js'
import { type Moment, usable } from './usable.js'

/** The endpoint, if it exists and admits the principal. */
export const checkEndpoint = (
  rules: Rules,
  principal: Principal,
  code: string,
  field: string[],
  moment: Moment = 'saved',
): Endpoint => usable(rules.endpoints.get(code), principal, 'endpoint', code, field, moment)
