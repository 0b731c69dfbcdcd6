// The wall clock to a few microseconds, so that times taken in different processes can be compared.
import { setTimeout as sleep } from 'node:timers/promises'

/** `Date.now()` is exact only as it ticks, so this waits for a tick that nothing interrupted. */
function measureOffset() {
  for (;;) {
    const before = performance.now()
    const [first, second] = [Date.now(), Date.now()]
    if (second !== first && performance.now() - before < 0.01) return second - before
  }
}

const offset = measureOffset()

export const now = () => performance.now() + offset

export async function sleepUntil(instant) {
  while (now() < instant) await sleep(instant - now())
}

/** How many milliseconds `work` takes. */
export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Asks until the answer is true. */
export async function until(isDone, { every = 5, patience = 120_000 } = {}) {
  const deadline = now() + patience
  while (!(await isDone())) {
    if (now() > deadline) throw new Error(`Still not so after ${patience / 1000} s: ${isDone}`)
    await sleep(every)
  }
}
