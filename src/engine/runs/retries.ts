// The rules of retries. Pure: `attempts.ts` applies them to a run whose attempt has failed.
import type { ExecutionOptions, RetryPolicy } from '../../model/execution.js'
import type { RunError } from '../../model/outcome.js'
import type { Traits } from '../../targets/contract.js'

const SECOND = 1000
const LONGEST_RETRY_AFTER = 24 * 3600 * SECOND

/** With every default filled in. Infinity is unlimited. */
export interface Retries extends Required<RetryPolicy> {
  localRetryThreshold: number
}

export const RETRY_DEFAULTS = {
  initialInterval: SECOND,
  backoffCoefficient: 2,
  maximumInterval: 100 * SECOND,
  nonRetryableErrorTypes: [],
  localRetryThreshold: 60 * SECOND,
} satisfies Omit<Retries, 'maximumAttempts'>

export function maximumAttemptsOf(options: ExecutionOptions, traits: Traits): number {
  const boundedByTime = options.scheduleToCloseTimeout !== undefined && traits.retriesUntilClose
  const attempts = options.retryPolicy?.maximumAttempts ?? (boundedByTime ? 0 : traits.maximumAttempts)
  return attempts === 0 ? Infinity : attempts
}

/** How long to wait after this failed attempt, or null when there is no next one. */
export function backoffAfter(
  policy: Retries,
  attempt: number,
  failure: { error: RunError; retryable: boolean; retryAfter?: number },
): number | null {
  if (!failure.retryable || attempt >= policy.maximumAttempts) return null
  if (policy.nonRetryableErrorTypes.includes(failure.error.type)) return null
  const backoff = Math.min(policy.initialInterval * policy.backoffCoefficient ** (attempt - 1), policy.maximumInterval)
  return Math.ceil(Math.max(backoff, Math.min(failure.retryAfter ?? 0, LONGEST_RETRY_AFTER)))
}
