import type { ExecutionOptions } from '../../model/execution.js'
import type { Traits } from '../../targets/contract.js'
import { type Retries, retriesFor } from './retries.js'
import { type Timeouts, timeoutsFor } from './timeouts.js'

/** Execution options with every default filled in. */
export type Policy = Retries & Timeouts

const resolve = (options: ExecutionOptions, traits: Traits): Policy =>
  Object.assign(retriesFor(options, traits), timeoutsFor(options, traits))

/** Most runs have no options. */
const defaults = new WeakMap<Traits, Policy>()

export function policyFor(options: ExecutionOptions | undefined, traits: Traits): Policy {
  if (options) return resolve(options, traits)
  return defaults.get(traits) ?? defaults.set(traits, resolve({}, traits)).get(traits)!
}
