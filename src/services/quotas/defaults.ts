import type { Caller } from '../../access/caller.js'
import { defaultLimits } from '../../access/envelopes.js'
import { permit } from '../../access/permissions.js'
import type { App } from '../app.js'

export async function listDefaultQuotas({ configCache, db }: App, caller: Caller) {
  permit(caller, 'defaultQuotas')
  await configCache.refresh(db)
  return defaultLimits(configCache)
}
