// The checks of an activity's `alertTo` and `succeedWithin`.
import type { Caller } from '../../access/caller.js'
import type { Credentials } from '../../access/credentials.js'
import { admitsAlerts } from '../../catalog/endpoints.js'
import type { ConfigCache } from '../../db/config-cache.js'
import { type Definition, ownerOf } from '../../model/definition.js'
import { forbidden, invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { leastDurationOf } from '../../targets/index.js'
import { describeDuration } from '../../time/duration.js'
import { checkAlertTo } from '../catalog/alert-to.js'

export function checkActivityAlertTo(
  { configCache, credentials, caller }: { configCache: ConfigCache; credentials: Credentials; caller: Caller },
  definition: Definition,
): void {
  const { alertTo = [] } = definition
  checkAlertTo(configCache, caller, alertTo)
  const closed = alertTo.findIndex((code) => !admitsAlerts(configCache.endpoints.get(code)!, credentials, definition))
  if (closed < 0) return
  throw forbidden(
    ['alertTo', String(closed)],
    `The activity runs as ${ownerOf(definition)}, whom the endpoint ${quoted(alertTo[closed]!)} does not admit. Add one of that user's groups to the endpoint, or put it in the alertTo of the node.`,
  )
}

/** Refuses what would make an occurrence overdue however well it ran. */
export function checkSucceedWithin(configCache: ConfigCache, { succeedWithin, jitter = 0, target }: Definition): void {
  if (succeedWithin === undefined) return
  const least = leastDurationOf(target, configCache)
  if (succeedWithin > jitter + least) return
  const causes = [
    jitter > 0 && `jitter delays a firing by up to ${describeDuration(jitter)}`,
    least > 0 && `its workflow sleeps for ${describeDuration(least)}`,
  ]
  throw invalid(
    ['succeedWithin'],
    `${describeDuration(succeedWithin)} cannot be met, since ${causes.filter(Boolean).join(' and ')}. Give more than ${describeDuration(jitter + least)}.`,
  )
}
