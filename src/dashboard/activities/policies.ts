import type { MissedRunPolicy, OverlapPolicy } from '../generated/operations.js'

export const OVERLAP_TITLES: Record<OverlapPolicy, string> = {
  ALLOW: 'Run side by side',
  SKIP: 'Skip the new run',
  QUEUE: 'Queue the new run',
  QUEUE_LATEST: 'Queue only the latest',
  REPLACE: 'Cancel the earlier run',
}

export const MISSED_TITLES: Record<MissedRunPolicy, string> = {
  FIRE_ONCE: 'Run the latest missed one',
  SKIP: 'Run none that was missed',
  FIRE_ALL: 'Run all that were missed',
}
