import { accepted, isPassing, PunctualError } from './errors.js'
import {
  type ClaimRunsMutation,
  FinishRunDocument,
  HeartbeatRunDocument,
  type RunResultInput,
} from './generated/operations.js'
import type { Request } from './http.js'
import { UnsentLog } from './unsent-log.js'
import { backOff, deadline, pause, Wakeup } from './waiting.js'

/** Log lines and progress are gathered for this long, and then sent with a heartbeat. */
const GATHER = 250

type Claimed = ClaimRunsMutation['claimRuns']['claimed'][number]

export interface WorkContext
  extends
    Pick<Claimed, 'activityId' | 'agentId' | 'conversationId' | 'metadata' | 'traceparent' | 'yieldsInputs'>,
    Pick<Claimed['run'], 'originalRunId' | 'stepId' | 'attempt' | 'scheduledAt' | 'runAs'> {
  /** The same on every attempt: use it as an idempotency key. */
  runId: string
  headers: Record<string, string>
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

/** One claimed run, from the claim to its result. */
export class LeasedAttempt {
  private readonly length: number
  private readonly interval: number
  private readonly handlerStop = new AbortController()
  private readonly leaseLost = new AbortController()
  private readonly log = new UnsentLog()
  private readonly reported = new Wakeup()
  private progress?: { value: unknown }
  private lapse?: ReturnType<typeof setTimeout>
  private cancelled = false
  /** Ends the attempt without waiting for a handler that ignores its signal. */
  giveUp = () => {}

  constructor(
    private readonly request: Request,
    private readonly claimed: Claimed,
    private readonly options: { heartbeatInterval: number; onError: (error: Error) => void },
  ) {
    this.length = Date.parse(claimed.leaseExpiresAt) - Date.parse(claimed.leasedAt)
    this.interval = Math.min(options.heartbeatInterval, this.length / 3)
  }

  async carryOut(handler: WorkHandler): Promise<void> {
    this.holdFrom(performance.now())
    const ended = new AbortController()
    const beating = this.beatUntil(ended.signal)
    const result = await new Promise<RunResultInput>((resolve) => {
      this.giveUp = () => {
        const message = 'The worker stopped before the attempt had a result.'
        resolve({ failed: { type: 'WORKER_LOST', message } })
        this.handlerStop.abort(new Error(message))
      }
      void this.call(handler).then(resolve)
    })
    ended.abort()
    this.reported.ring()
    await beating
    await this.finish(result).catch((error: Error) => this.lose(error))
    clearTimeout(this.lapse)
  }

  private async call(handler: WorkHandler): Promise<RunResultInput> {
    const { run, headers, activityId, agentId, conversationId, metadata, traceparent, yieldsInputs } = this.claimed
    const { id: runId, input, ...facts } = run
    try {
      const output = await handler(input, {
        ...{ ...facts, runId, activityId, agentId, conversationId, metadata, traceparent, yieldsInputs },
        headers: { ...(headers as Record<string, string> | null) },
        signal: this.handlerStop.signal,
        log: (line) => {
          this.log.add(String(line))
          this.reported.ring()
        },
        progress: (value) => {
          // A copy, since the handler may change the value before it is sent.
          this.progress = { value: asJson(value) }
          this.reported.ring()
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

  private async beatUntil(ended: AbortSignal): Promise<void> {
    while (!ended.aborted && !this.leaseLost.signal.aborted) {
      const gather = Math.min(GATHER, this.interval)
      const due = setTimeout(() => this.reported.ring(), this.interval - gather)
      if (!this.hasNews) await this.reported.next()
      clearTimeout(due)
      await pause(gather, ended)
      if (!ended.aborted) await this.beat().catch((error: Error) => this.lose(error))
    }
  }

  private async beat(): Promise<void> {
    const { lease, run } = this.claimed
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
      this.options.onError(new Error(`Run ${run.id}: its progress was dropped. ${error.message}`, { cause: error }))
      return send({ log })
    })
  }

  private async finish(result: RunResultInput): Promise<void> {
    if (this.hasNews) await this.beat()
    const { lease } = this.claimed
    const send = (result: RunResultInput) =>
      this.persist(async (signal) => {
        accepted(
          (await this.request(FinishRunDocument, { lease, result: asJson(result) as RunResultInput }, { signal }))
            .finishRun,
        )
      })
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
        return await deadline(this.length / 2, signal, send)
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
    this.lapse = setTimeout(lapse, sentAt + this.length - performance.now())
  }

  private lose(cause: Error): void {
    if (this.leaseLost.signal.aborted) return
    const error = new Error(`Run ${this.claimed.run.id} is no longer this worker's. ${cause.message}`, { cause })
    this.leaseLost.abort(error)
    this.handlerStop.abort(error)
    this.options.onError(error)
  }
}

/** A copy in which NaN and Infinity are text, as a server stores them for its own handlers. */
const asJson = (value: unknown): unknown =>
  JSON.parse(
    JSON.stringify(value ?? null, (_key, item: unknown) =>
      typeof item === 'number' && !Number.isFinite(item) ? String(item) : item,
    ),
  )

/** The value is too large, can't be stored, or isn't JSON, which `JSON.stringify` says with a TypeError. */
const isAboutValue = (error: Error) =>
  error instanceof TypeError || (error instanceof PunctualError && ['INVALID', 'TOO_LARGE'].includes(error.code))
