import type { WaitEnd } from '../model/outcome.js'
import { invalid } from '../model/refusal.js'
import { describeDuration } from '../time/duration.js'

export function readTimeout(timeout: number): number {
  if (timeout > 0) return timeout
  throw invalid(['timeout'], 'A wait needs a timeout above zero. Give a duration like 24h.')
}

/** `nothing` is like "Nobody answered". */
export const timedOut = (nothing: string, timeout: number): WaitEnd => ({
  status: 'TIMED_OUT',
  error: { type: 'WAIT_TIMEOUT', message: `${nothing} within its timeout of ${describeDuration(timeout)}.` },
})
