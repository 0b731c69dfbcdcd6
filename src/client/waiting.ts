import { PunctualError } from './errors.js'

const FIRST_BACKOFF = 100
const LONGEST_BACKOFF = 3000

/** Resolves after `ms`, or as soon as the signal aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', end)
      resolve()
    }
    const timer = setTimeout(end, signal?.aborted ? 0 : ms)
    signal?.addEventListener('abort', end)
  })
}

/** Spread at random, so that a server that comes back is not met by all its clients at once. */
export const backOff = (failures: number, signal?: AbortSignal) =>
  pause(Math.min(FIRST_BACKOFF * 2 ** failures, LONGEST_BACKOFF) * (0.5 + Math.random() / 2), signal)

/** Wakes whoever waits for something to change. */
export class Wakeup {
  private waiting: (() => void)[] = []

  next(): Promise<void> {
    return new Promise((resolve) => this.waiting.push(resolve))
  }

  ring(): void {
    for (const wake of this.waiting.splice(0)) wake()
  }
}

/** Runs a request with a signal that aborts with `outer`, or as UNREACHABLE after `ms`. */
export async function deadline<Result>(
  ms: number,
  outer: AbortSignal,
  send: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const inner = new AbortController()
  const follow = () => inner.abort(outer.reason)
  const timer = setTimeout(
    () => inner.abort(new PunctualError('UNREACHABLE', 'The server did not answer in time.')),
    ms,
  )
  outer.addEventListener('abort', follow)
  try {
    outer.throwIfAborted()
    return await send(inner.signal)
  } finally {
    clearTimeout(timer)
    outer.removeEventListener('abort', follow)
  }
}
