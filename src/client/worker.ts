import { checkedHandler } from '../authoring/check-input.js'
import type { Action } from '../authoring/define-action.js'
import { accepted, isPassing } from './errors.js'
import { ClaimRunsDocument } from './generated/operations.js'
import type { Request } from './http.js'
import { LeasedAttempt, type WorkHandler } from './leased-attempt.js'
import { ResultBatches } from './result-batches.js'
import { backOff, deadline, pause, Wakeup } from './waiting.js'

const LONG_POLL = 30_000
/** A connection that died without a word shows only as a long poll that outlasts its wait. */
const ANSWER_WAIT = 10_000
const MOST_CLAIMED = 1000

export interface WorkOptions {
  /** The remote actions that this worker carries out: a list of what `defineAction` gave, or each under its code. */
  actions: readonly Action[] | Record<string, Action | WorkHandler>
  /** How many attempts run at once. 10 by default. */
  concurrency?: number
  /** Stops the claiming. The loop ends when the attempts in flight have. */
  signal?: AbortSignal
  /** Milliseconds that attempts then get, before they are aborted and fail as WORKER_LOST. 25,000 by default. */
  grace?: number
  /** The most milliseconds between heartbeats, and so until a cancellation is heard. 5,000 by default. */
  heartbeatInterval?: number
  /** Hears of what the loop outlives, such as an unreachable server or a lost lease. `console.error` by default. */
  onError?: (error: Error) => void
}

const textOf = (part: unknown) =>
  typeof part === 'object' && !(part instanceof Error) ? JSON.stringify(part) : String(part)

function handlerOf(action: Action | WorkHandler): WorkHandler {
  if (typeof action === 'function') return action
  const handler = checkedHandler(action)
  return (input, { log, metadata, ...context }) =>
    handler(input, {
      ...context,
      metadata: metadata as Parameters<typeof handler>[1]['metadata'],
      services: undefined,
      log: (...parts) => log(parts.map(textOf).join(' ')),
    })
}

function handlersOf(actions: WorkOptions['actions']): Map<string, WorkHandler> {
  const named = Array.isArray(actions)
    ? actions.map((each: Action) => [each.code, each] as const)
    : Object.entries(actions)
  return new Map(named.map(([code, action]) => [code, handlerOf(action)]))
}

export async function work(request: Request, options: WorkOptions): Promise<void> {
  const { actions, concurrency = 10, grace = 25_000, heartbeatInterval = 5000, onError = console.error } = options
  const { signal = new AbortController().signal } = options
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new RangeError(`A concurrency of ${concurrency} would carry out nothing. Give a whole number from 1 up.`)
  }
  const handlers = handlersOf(actions)
  const inFlight = new Map<LeasedAttempt, Promise<void>>()
  const results = new ResultBatches(request)
  const changed = new Wakeup()
  const wake = () => changed.ring()

  async function claim(): Promise<number> {
    const limit = Math.min(concurrency - inFlight.size, MOST_CLAIMED)
    const variables = { actions: [...handlers.keys()], limit, wait: `${LONG_POLL}ms` }
    const { claimRuns } = await deadline(LONG_POLL + ANSWER_WAIT, signal, (within) =>
      request(ClaimRunsDocument, variables, { signal: within }),
    )
    const terms = { results, leaseLength: claimRuns.leaseLength, heartbeatInterval, onError }
    for (const claimed of accepted(claimRuns).claimed) {
      const attempt = new LeasedAttempt(request, claimed, terms)
      const done = attempt.carryOut(handlers.get(claimed.action)!).finally(() => {
        inFlight.delete(attempt)
        wake()
      })
      inFlight.set(attempt, done)
    }
    return claimRuns.claimed.length
  }

  signal.addEventListener('abort', wake)
  try {
    for (let failures = 0; !signal.aborted;) {
      try {
        if (inFlight.size >= concurrency) await changed.next()
        // A server that is stopping answers at once, with nothing.
        else if ((await claim()) === 0) await backOff(0, signal)
        failures = 0
      } catch (error) {
        if (signal.aborted) break
        if (!isPassing(error)) throw error
        if (failures === 0) onError(error as Error)
        await backOff(failures++, signal)
      }
    }
  } finally {
    signal.removeEventListener('abort', wake)
    const drained = new AbortController()
    void Promise.allSettled(inFlight.values()).then(() => drained.abort())
    await pause(grace, drained.signal)
    for (const attempt of inFlight.keys()) attempt.giveUp()
    await Promise.allSettled(inFlight.values())
  }
}
