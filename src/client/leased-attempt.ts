import { accepted, isPassing, PunctualError } from './errors.js'
import {
  type ClaimRunsMutation,
  FinishRunDocument,
  HeartbeatRunDocument,
  type RunResultInput,
} from './generated/operations.js'
import type { Request } from './http.js'
import type { ResultBatches } from './result-batches.js'
import { UnsentLog } from './unsent-log.js'
import { backOff, deadline } from './waiting.js'

/** Log lines and progress are gathered for this long, and then sent with a heartbeat. */
const GATHER = 250

type Claimed = ClaimRunsMutation['claimRuns']['claimed'][number]

/** What the server sends as a claimed run's `context`. */
interface Facts {
  /** The same on every attempt: use it as an idempotency key. */
  runId: string
  /** The same in a run and in all its retries: the `runId` of the first. */
  originalRunId: string
  activityId: string
  stepId: string | null
  attempt: number
  scheduledAt: string
  runAs: string
  agentId: string | null
  conversationId: string | null
  metadata: unknown
  headers: Record<string, string>
  traceparent: string | null
  yieldsInputs: boolean
}

export interface WorkContext extends Facts {
  /** Aborted when the run is cancelled, the lease is lost, or the worker stops and its grace is over. */
  signal: AbortSignal
  log(line: string): void
  /** Replaces the run's progress with any JSON value. */
  progress(value: unknown): void
}

/** Returns the run's output. Declared as a method, so that a handler may narrow its input. */
export type WorkHandler<Input = unknown> = { handle(input: Input, ctx: WorkContext): unknown }['handle']

function failureOf(thrown: unknown): RunResultInput {
  const { name, message, retryable } = Object(thrown) as Record<string, unknown>
  return {
    failed: {
      type: typeof name === 'string' && name ? name : 'Error',
      message:
        typeof message === 'string' ? message : typeof thrown === 'object' ? 'It threw an object.' : String(thrown),
      retryable: retryable !== false,
    },
  }
}

/** What the attempts of one claim share. */
interface Terms {
  results: ResultBatches
  leaseLength: number
  heartbeatInterval: number
  onError: (error: Error) => void
}

/** One claimed run, from the claim to its result. Most end before their first heartbeat, and must cost little. */
export class LeasedAttempt {
  private readonly runId: string
  private readonly handlerStop = new AbortController()
  private readonly leaseLost = new AbortController()
  private readonly log = new UnsentLog()
  private progress?: { value: unknown }
  private lapse?: ReturnType<typeof setTimeout>
  private nextBeat?: { at: number; timer: ReturnType<typeof setTimeout> }
  private beating?: Promise<void>
  private isOver = false
  private cancelled = false
  /** Ends the attempt without waiting for a handler that ignores its signal. */
  giveUp = () => {}

  constructor(
    private readonly request: Request,
    private readonly claimed: Claimed,
    private readonly terms: Terms,
  ) {
    this.runId = (claimed.context as Facts).runId
  }

  async carryOut(handler: WorkHandler): Promise<void> {
    this.holdFrom(performance.now())
    this.planBeat()
    const result = await new Promise<RunResultInput>((resolve) => {
      this.giveUp = () => {
        const message = 'The worker stopped before the attempt had a result.'
        resolve({ failed: { type: 'WORKER_LOST', message } })
        this.handlerStop.abort(new Error(message))
      }
      void this.call(handler).then(resolve)
    })
    this.isOver = true
    clearTimeout(this.nextBeat?.timer)
    await this.finish(result).catch((error: Error) => this.lose(error))
    clearTimeout(this.lapse)
  }

  private async call(handler: WorkHandler): Promise<RunResultInput> {
    const { handlerStop } = this
    try {
      const output = await handler(this.claimed.input, {
        ...(this.claimed.context as Facts),
        // Made on first use.
        get signal() {
          return handlerStop.signal
        },
        log: (line) => {
          this.log.add(String(line))
          this.planBeat()
        },
        progress: (value) => {
          // A copy, since the handler may change the value before it is sent.
          this.progress = { value: JSON.parse(jsonOf(value)) }
          this.planBeat()
        },
      })
      return { succeeded: { output } }
    } catch (thrown) {
      return this.cancelled ? { cancelled: true } : failureOf(thrown)
    }
  }

  private get hasNews(): boolean {
    return this.log.lines.length > 0 || this.progress !== undefined
  }

  /** Sets the next heartbeat, or brings it forward for news. */
  private planBeat(): void {
    if (this.isOver || this.beating) return
    const { heartbeatInterval, leaseLength } = this.terms
    const wait = Math.min(heartbeatInterval, leaseLength / 3, this.hasNews ? GATHER : Infinity)
    const at = performance.now() + wait
    if (this.nextBeat && this.nextBeat.at <= at) return
    clearTimeout(this.nextBeat?.timer)
    this.nextBeat = { at, timer: setTimeout(() => (this.beating = this.beatOnTime()), wait) }
  }

  private async beatOnTime(): Promise<void> {
    await this.beat().catch((error: Error) => this.lose(error))
    this.beating = this.nextBeat = undefined
    if (!this.leaseLost.signal.aborted) this.planBeat()
  }

  private async beat(): Promise<void> {
    const { lease } = this.claimed
    const [log, progress] = [this.log.take(), this.progress?.value]
    this.progress = undefined
    const send = (variables: { log: string[]; progress?: unknown }) =>
      this.persist(async (signal) => {
        const sentAt = performance.now()
        const { heartbeatRun } = await this.request(HeartbeatRunDocument, { lease, ...variables }, { signal })
        const { status } = accepted(heartbeatRun).run!
        this.holdFrom(sentAt)
        if (status !== 'CANCELLING') return
        this.cancelled = true
        this.handlerStop.abort(new Error('The run was cancelled.'))
      })
    await send({ log, progress }).catch((error: Error) => {
      if (progress === undefined || !isAboutValue(error)) throw error
      this.terms.onError(new Error(`Run ${this.runId}: its progress was dropped. ${error.message}`, { cause: error }))
      return send({ log })
    })
  }

  private async finish(result: RunResultInput): Promise<void> {
    if (this.beating) await this.beating
    if (this.hasNews) await this.beat()
    const { lease } = this.claimed
    const { results, leaseLength } = this.terms
    const send = async (given: RunResultInput) => {
      const text = jsonOf(given)
      const variables = { lease, result: JSON.parse(text) as RunResultInput }
      if (await results.send(variables, text.length, leaseLength / 2)) return
      // Alone, it gets its own answer, and waits out an outage.
      await this.persist(async (signal) => {
        accepted((await this.request(FinishRunDocument, variables, { signal })).finishRun)
      })
    }
    await send(result).catch((error: Error) => {
      if (!result.succeeded || !isAboutValue(error)) throw error
      // The work is done, so an output that can't be kept is no reason to do it again.
      const message = `The action's output cannot be used. ${error.message}`
      return send({ failed: { type: 'INVALID_OUTPUT', message, retryable: false } })
    })
  }

  /** Tries again through an outage, for as long as the lease lasts. */
  private async persist(send: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { signal } = this.leaseLost
    for (let failures = 0; ; failures++) {
      try {
        return await deadline(this.terms.leaseLength / 2, signal, send)
      } catch (error) {
        if (!isPassing(error)) throw error
        await backOff(failures, signal)
      }
    }
  }

  /** Cut off from the server, a worker has to know by itself when another may have the run. */
  private holdFrom(sentAt: number): void {
    clearTimeout(this.lapse)
    const lapse = () => this.lose(new Error('Its lease lapsed while the server could not be reached.'))
    this.lapse = setTimeout(lapse, sentAt + this.terms.leaseLength - performance.now())
  }

  private lose(cause: Error): void {
    if (this.leaseLost.signal.aborted) return
    const error = new Error(`Run ${this.runId} is no longer this worker's. ${cause.message}`, { cause })
    this.leaseLost.abort(error)
    this.handlerStop.abort(error)
    this.terms.onError(error)
  }
}

/** NaN and Infinity become text, as a server stores them for its own handlers. */
const jsonOf = (value: unknown): string =>
  JSON.stringify(value ?? null, (_key, item: unknown) =>
    typeof item === 'number' && !Number.isFinite(item) ? String(item) : item,
  )

/** The value is too large, can't be stored, or isn't JSON, which `JSON.stringify` says with a TypeError. */
const isAboutValue = (error: Error) =>
  error instanceof TypeError || (error instanceof PunctualError && ['INVALID', 'TOO_LARGE'].includes(error.code))
