// The rules of retries and timeouts. Pure.
import type { CancellationType } from '../../model/enums.js'
import type { ExecutionOptions, RetryPolicy } from '../../model/execution.js'
import type { RunError } from '../../model/outcome.js'
import type { Route } from '../../targets/contract.js'

const SECOND = 1000
const MINUTE = 60 * SECOND
const HOUR = 60 * MINUTE
const LONGEST_RETRY_AFTER = 24 * HOUR

/** Execution options with every default filled in. Infinity is unlimited. */
export interface Policy extends Required<RetryPolicy> {
  scheduleToClose: number
  scheduleToStart: number
  startToClose: number
  localRetryThreshold: number
  cancellationType: CancellationType
}

const PROFILES: Record<Route['profile'], { attempts: number; startToClose: number }> = {
  handler: { attempts: 5, startToClose: 5 * MINUTE },
  outbound: { attempts: 5, startToClose: 30 * SECOND },
  process: { attempts: 1, startToClose: HOUR },
}

function resolve(options: ExecutionOptions, profile: Route['profile']): Policy {
  const retry = options.retryPolicy ?? {}
  const scheduleToClose = options.scheduleToCloseTimeout ?? Infinity
  const boundedByTime = scheduleToClose < Infinity && profile !== 'process'
  const attempts = retry.maximumAttempts ?? (boundedByTime ? 0 : PROFILES[profile].attempts)
  const initialInterval = retry.initialInterval ?? SECOND
  return {
    maximumAttempts: attempts === 0 ? Infinity : attempts,
    initialInterval,
    backoffCoefficient: retry.backoffCoefficient ?? 2,
    maximumInterval: retry.maximumInterval ?? Math.max(100 * SECOND, initialInterval),
    nonRetryableErrorTypes: retry.nonRetryableErrorTypes ?? [],
    scheduleToClose,
    scheduleToStart: options.scheduleToStartTimeout ?? Infinity,
    startToClose: Math.min(options.startToCloseTimeout ?? PROFILES[profile].startToClose, scheduleToClose),
    localRetryThreshold: options.localRetryThreshold ?? MINUTE,
    cancellationType: options.cancellationType ?? 'WAIT_CANCELLATION_COMPLETED',
  }
}

const DEFAULTS = { handler: resolve({}, 'handler'), outbound: resolve({}, 'outbound'), process: resolve({}, 'process') }

export const policyFor = (options: ExecutionOptions | undefined, profile: Route['profile']) =>
  options ? resolve(options, profile) : DEFAULTS[profile]

/** How long an attempt that has timed out may take to stop, while the next attempt and the next run wait for it. */
export const graceOf = ({ cancellationType, startToClose }: Policy) =>
  cancellationType === 'WAIT_CANCELLATION_COMPLETED' ? 10 * startToClose : 0

/** How long to wait after this failed attempt, or null when there is no next one. */
export function backoffAfter(
  policy: Policy,
  attempt: number,
  failure: { error: RunError; retryable: boolean; retryAfter?: number },
): number | null {
  if (!failure.retryable || attempt >= policy.maximumAttempts) return null
  if (policy.nonRetryableErrorTypes.includes(failure.error.type)) return null
  const backoff = Math.min(policy.initialInterval * policy.backoffCoefficient ** (attempt - 1), policy.maximumInterval)
  return Math.ceil(Math.max(backoff, Math.min(failure.retryAfter ?? 0, LONGEST_RETRY_AFTER)))
}
