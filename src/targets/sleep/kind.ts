import { invalid } from '../../model/refusal.js'
import { formatDuration } from '../../time/duration.js'
import type { Kind } from '../kind.js'

interface SleepTarget {
  type: 'SLEEP'
  duration: number
}

/** A wait that nothing ends early. */
export const sleep: Kind<number, SleepTarget> = {
  type: 'SLEEP',
  member: 'sleep',

  read(duration) {
    if (duration < 0) throw invalid([], 'A sleep cannot be negative. Give a duration like 30s.')
    return { type: 'SLEEP', duration }
  },

  asInput: (target) => formatDuration(target.duration),
  leastDuration: (target) => target.duration,
  begin: () => ({ kind: 'wait' }),
  wait: { duration: (target) => target.duration, expire: () => ({ status: 'SUCCEEDED' }) },
}
