// What the workloads that fire have in common: warm up, store items for an instant, and check what became of each.
import { now, sleepUntil, timed, until } from './clock.mjs'
import { percentile, times } from './lists.mjs'
import { Overrun } from './trial.mjs'

/** Between the end of the set-up and the instant: longer than any contender looks ahead. */
export const CALM = 1500
const RESTART = 2000
const STALLED = 30_000

/** Resolves when the witnesses have `count` hits between them, or have had none for a long time. */
export async function awaitHits(witnesses, count) {
  for (let seen = 0, lastNews = now(); seen < count && now() - lastNews < STALLED;) {
    const counts = await Promise.all(witnesses.map((witness) => witness.reach(count)))
    const sum = counts.reduce((a, b) => a + b)
    if (sum > seen) [seen, lastNews] = [sum, now()]
  }
}

/** Checks that each item was done once, and not before its `at`. Returns how late each was. */
export async function latenessOf(trial, witnesses, items) {
  const pending = new Map(items.map(({ n, at }) => [n, at]))
  const lateness = []
  let repeats = 0
  for (const witness of witnesses) {
    const { numbers, instants } = await witness.takeHits()
    numbers.forEach((n, index) => {
      if (pending.has(n)) lateness.push(instants[index] - pending.get(n))
      else repeats += 1
      pending.delete(n)
    })
  }
  if (pending.size > 0) throw new Error(`${pending.size} of ${items.length} items were never done.`)
  if (repeats > 0) trial.fault(`${repeats} items were done again`)
  const early = lateness.filter((late) => late < 0)
  if (early.length > 0)
    trial.fault(`${early.length} items began early, by up to ${-percentile(early, 1e-9).toFixed(2)} ms`)
  return lateness
}

/**
 * Fires a quarter as many one-offs as a warm-up, and then `count` items for one instant.
 *
 * - `item(index, instant)` adds to an item, or replaces its `at`.
 * - `cold` has the items done by a new process, which starts once they are stored.
 * - `store(items)` and `storeWarmUp(items)` hand them to the contender, as one-offs unless they are given.
 * - `instantFrom(earliest)` may choose a later instant.
 * - `witnesses` are the processes in which the items are done.
 * - `approach(instant)` takes the place of waiting for the instant.
 */
export async function fire(trial, contender, options) {
  const { count, item, witnesses = [contender], instantFrom = Math.ceil, approach = sleepUntil } = options
  const { store = (items) => contender.addOneOffs(items), storeWarmUp = store } = options
  const { warmUpCount = Math.ceil(count / 4), areSchedules = false } = options
  const cold = options.cold && !trial.warm
  const itemsFor = (size, at) => {
    const first = trial.takeNumbers(size)
    return times(size, (index) => ({ n: first + index, at, ...item?.(index, at) }))
  }
  const finish = async (items) => {
    await sleepUntil(items.at(-1).at)
    await awaitHits(witnesses, items.length)
    await until(contender.isIdle)
    return { finishedAt: now(), lateness: await latenessOf(trial, witnesses, items) }
  }
  const storeBefore = async (instant, work) => {
    const took = await timed(work).catch((error) => {
      if (now() < instant) throw error
    })
    if (took === undefined) throw new Overrun()
    return took
  }

  const before = await contender.countSucceeded?.()
  const warmAt = Math.ceil(now() + (500 + warmUpCount * 0.2) * trial.patience)
  const warmUp = itemsFor(warmUpCount, warmAt).map((made) => ({ ...made, at: warmAt }))
  const storing = await storeBefore(warmAt, () => storeWarmUp(warmUp))
  await finish(warmUp)

  const allowed =
    (count * Math.min(storing / warmUpCount, options.slowestStore ?? 0.3) + (cold ? RESTART : 0) + 1000) *
    trial.patience
  const instant = instantFrom(now() + allowed + CALM)
  const items = itemsFor(count, instant)
  const isForgotten = contender.forgets === 'everything' || (contender.forgets === 'schedules' && areSchedules)
  await storeBefore(instant, async () => {
    if (cold && isForgotten) await contender.restart()
    await store(items)
    if (cold && !isForgotten) await contender.restart()
  })
  await contender.settle()
  if (now() > instant - CALM) throw new Overrun()
  await approach(instant)
  const result = await finish(items)
  if (before !== undefined)
    trial.expect('recorded as succeeded', (await contender.countSucceeded()) - before, warmUpCount + count)
  return { ...result, instant }
}

export function recordLateness(trial, { lateness }) {
  trial.record('p99 lateness', percentile(lateness, 0.99), 'ms')
  trial.record('p50 lateness', percentile(lateness, 0.5), 'ms')
}
