import type { OverlapPolicy } from '../../model/enums.js'

export type OverlapDecision =
  { kind: 'start' } | { kind: 'skip' } | { kind: 'wait'; displace: 'none' | 'waiting' | 'all' }

/** What to do with a firing while earlier runs of its activity are active. A `patient` one is a backfill or one of many catch-ups. */
export function resolveOverlap(policy: OverlapPolicy, activeRuns: number, patient: boolean): OverlapDecision {
  if (activeRuns === 0 || policy === 'ALLOW') return { kind: 'start' }
  if (patient) return { kind: 'wait', displace: 'none' }
  switch (policy) {
    case 'SKIP':
      return { kind: 'skip' }
    case 'QUEUE':
      return { kind: 'wait', displace: 'none' }
    case 'QUEUE_LATEST':
      return { kind: 'wait', displace: 'waiting' }
    case 'REPLACE':
      return { kind: 'wait', displace: 'all' }
  }
}
