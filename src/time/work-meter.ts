// Counts the work of searches in units of one day looked at, about a tenth of a microsecond. Unlike a time, that is the
// same on a busy machine. What a cache answers is not counted.
import type { Steps } from './sliced-work.js'

let spent = 0
let limit: { at: number; refuse: () => never } | undefined

export const workSoFar = () => spent

export function spend(work: number): void {
  spent += work
  if (limit && spent > limit.at) limit.refuse()
}

/** The same steps, cut off by `refuse` where they have done `most` work together, or `mostAtOnce` in one. */
export function* withinWork<Result>(
  steps: Steps<Result>,
  { most, mostAtOnce = most }: { most: number; mostAtOnce?: number },
  refuse: () => never,
): Steps<Result> {
  for (let left = most; ;) {
    const before = spent
    limit = { at: before + Math.min(left, mostAtOnce), refuse }
    try {
      const { done, value } = steps.next()
      if (done) return value
    } finally {
      limit = undefined
    }
    left -= spent - before
    yield
  }
}
