import type { Traits } from './contract.js'

/** For work in the server's own process, or in a worker's. */
export const IN_PROCESS: Traits = {
  maximumAttempts: 5,
  startToCloseTimeout: 5 * 60_000,
  retriesUntilClose: true,
  keepsLateResult: false,
  startsNextAtOnce: false,
}

/** For a program, which may take long and may not be safe to repeat. */
export const PROGRAM: Traits = {
  ...IN_PROCESS,
  maximumAttempts: 1,
  startToCloseTimeout: 60 * 60_000,
  retriesUntilClose: false,
}
