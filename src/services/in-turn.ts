const SHARE_MS = 10

/** How long such work has held the event loop since its last turn. Undefined while there has been none. */
let spent: number | undefined
const waiting: (() => void)[] = []

function timed<Result>(work: () => Result): Result {
  if (spent === undefined) setImmediate(nextTurn)
  const [before, start] = [spent ?? 0, performance.now()]
  try {
    return work()
  } finally {
    spent = before + performance.now() - start
  }
}

function nextTurn(): void {
  spent = undefined
  while (waiting.length > 0 && (spent ?? 0) < SHARE_MS) timed(waiting.shift()!)
}

/**
 * Does a computation at once, or in a later turn of the event loop if others have used up this one. One operation can
 * ask for thousands, and firings must not wait for them all.
 */
export function inTurn<Result>(work: () => Result): Result | Promise<Result> {
  if ((spent ?? 0) < SHARE_MS) return timed(work)
  return new Promise((resolve, reject) => {
    waiting.push(() => {
      try {
        resolve(work())
      } catch (error) {
        reject(error)
      }
    })
  })
}
