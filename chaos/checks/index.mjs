import { acknowledged } from './acknowledged.mjs'
import { alerts } from './alerts.mjs'
import { attempts } from './attempts.mjs'
import { calls } from './calls.mjs'
import { endings } from './endings.mjs'
import { flow } from './flow.mjs'
import { limits } from './limits.mjs'
import { occurrences } from './occurrences.mjs'
import { overlap } from './overlap.mjs'
import { retries } from './retries.mjs'
import { subscribers } from './subscribers.mjs'

/** No server crashed, logged an error, gave a wrong answer, or left work waiting once the faults were over. */
const conduct = ({ complaints }) => complaints

const CHECKS = {
  occurrences,
  acknowledged,
  retries,
  calls,
  overlap,
  limits,
  attempts,
  flow,
  endings,
  subscribers,
  alerts,
  conduct,
}

/** For each check, its violations. */
export const check = (history) => new Map(Object.entries(CHECKS).map(([name, find]) => [name, [...find(history)]]))
