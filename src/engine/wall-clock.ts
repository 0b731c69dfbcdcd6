// node-schedule waits for a date on this machine's wall clock, so its jobs go wrong when that clock is set.

const LOOK_EVERY = 100
/** The two clocks are read one after the other, and one counts whole milliseconds. */
const TOLERANCE = 2

const watchers = new Set<() => void>()
let looking: NodeJS.Timeout | undefined
let offset = 0

function look(): void {
  const now = Date.now() - performance.now()
  if (Math.abs(now - offset) <= TOLERANCE) return
  offset = now
  for (const onSet of [...watchers]) onSet()
}

/** Calls `onSet` whenever the wall clock has been set, until `unwatchWallClock`. */
export function watchWallClock(onSet: () => void): void {
  look()
  watchers.add(onSet)
  looking ??= setInterval(look, LOOK_EVERY).unref()
}

export function unwatchWallClock(onSet: () => void): void {
  watchers.delete(onSet)
  if (watchers.size > 0) return
  clearInterval(looking)
  looking = undefined
}
