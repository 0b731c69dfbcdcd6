import type { ExecutionOptions } from '../../model/execution.js'
import type { Traits } from '../../targets/contract.js'
import { maximumAttemptsOf, type Retries, RETRY_DEFAULTS } from './retries.js'
import type { Timeouts } from './timeouts.js'

/** Execution options with every default filled in. */
export type Policy = Retries & Timeouts

// One literal: it is made for each run that has options, and merging two parts would cost twice as much.
function resolve(options: ExecutionOptions, traits: Traits): Policy {
  const retry = options.retryPolicy
  const initialInterval = retry?.initialInterval ?? RETRY_DEFAULTS.initialInterval
  const scheduleToClose = options.scheduleToCloseTimeout ?? Infinity
  return {
    maximumAttempts: maximumAttemptsOf(options, traits),
    initialInterval,
    backoffCoefficient: retry?.backoffCoefficient ?? RETRY_DEFAULTS.backoffCoefficient,
    maximumInterval: retry?.maximumInterval ?? Math.max(RETRY_DEFAULTS.maximumInterval, initialInterval),
    nonRetryableErrorTypes: retry?.nonRetryableErrorTypes ?? RETRY_DEFAULTS.nonRetryableErrorTypes,
    localRetryThreshold: options.localRetryThreshold ?? RETRY_DEFAULTS.localRetryThreshold,
    scheduleToClose,
    scheduleToStart: options.scheduleToStartTimeout ?? Infinity,
    startToClose: Math.min(options.startToCloseTimeout ?? traits.startToCloseTimeout, scheduleToClose),
    cancellationType: options.cancellationType ?? 'WAIT_CANCELLATION_COMPLETED',
  }
}

/** Most runs have no options. */
const defaults = new WeakMap<Traits, Policy>()

export function policyFor(options: ExecutionOptions | undefined, traits: Traits): Policy {
  if (options) return resolve(options, traits)
  return defaults.get(traits) ?? defaults.set(traits, resolve({}, traits)).get(traits)!
}
