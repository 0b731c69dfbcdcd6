// Whether the time for each item stays flat as a workload grows tenfold.
import { median } from './lists.mjs'

const FLAT = 1.5

/**
 * `timeEach(size)` resolves to the milliseconds for each item. After a warm-up it is called for a tenth of `whole` and
 * for all of it, in turns.
 */
export async function recordGrowth(trial, item, whole, timeEach, { turns = 3 } = {}) {
  const tenth = Math.ceil(whole / 10)
  const [small, large] = [[], []]
  await timeEach(2 * tenth)
  for (let turn = 0; turn < turns; turn++) {
    small.push(await timeEach(tenth))
    large.push(await timeEach(whole))
  }
  recordFlatness(trial, item, [tenth, median(small)], [whole, median(large)])
}

export function recordFlatness(trial, item, [tenth, small], [whole, large]) {
  trial.record(`each ${item}, with ${whole.toLocaleString('en-US')}`, large, 'ms')
  trial.record(`each ${item}, with ${tenth.toLocaleString('en-US')}`, small, 'ms')
  trial.record('the first over the second', large / small, 'times', { atMost: FLAT })
}
