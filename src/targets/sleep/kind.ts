import { invalid } from '../../model/refusal.js'
import type { SleepTarget } from '../../model/target.js'
import { formatDuration } from '../../time/duration.js'
import type { Route } from '../contract.js'
import type { Kind } from '../kind.js'

const ROUTE: Route = { queue: null, profile: 'handler' }

/** It has no attempt: the engine sets an alarm. */
export const sleep: Kind<number, SleepTarget> = {
  read(duration) {
    if (duration < 0) throw invalid([], 'A sleep cannot be negative. Give a duration like 30s.')
    return { type: 'SLEEP', duration }
  },
  asInput: (target) => formatDuration(target.duration),
  admit: (target) => ({ target, input: null }),
  route: () => ROUTE,
  templated: () => undefined,
}
