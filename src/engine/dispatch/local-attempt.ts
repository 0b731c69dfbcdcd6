import type { ActiveRun } from '../../db/entities/run.js'
import type { Definition } from '../../model/definition.js'
import type { Headers } from '../../model/headers.js'
import type { Json } from '../../model/json.js'
import type { Target } from '../../model/target.js'
import type { Attempt } from '../../targets/contract.js'
import { commitKeyOf } from '../runs/attempts.js'
import { optionsOf } from '../runs/run-target.js'
import type { Runtime } from '../runtime.js'
import type { OpenRun } from '../unit-of-work/open-run.js'

export type AbortCause = 'cancelled' | 'timedOut' | 'lost'

const REASONS: Record<AbortCause, [message: string, name: string]> = {
  cancelled: ['The run was cancelled.', 'AbortError'],
  timedOut: ['The attempt timed out.', 'TimeoutError'],
  lost: ['This server no longer holds the run.', 'AbortError'],
}

/** Where an attempt's log, progress and commit go. */
interface Reports<Held> {
  logged(held: Held, text: string): void
  progressed(held: Held, progress: Json): void
  pinned(held: Held, sha: string): void
}

/** An attempt on this server, as its target sees it. What few targets read is made on demand. */
export class LocalAttempt<Held extends { run: OpenRun; input: Json }> implements Attempt {
  abortedAs: AbortCause | null = null
  /** Nothing that it says or returns counts any more. */
  closed = false
  /** Its target has been called. */
  begun = false
  deadline = Infinity
  /** It has timed out, and `deadline` is the end of its grace. */
  overdue = false
  prepared: object | null = null
  private reason?: Error
  private listeners?: ((reason: Error) => void)[]
  private controller?: AbortController

  constructor(
    private readonly runtime: Runtime,
    private readonly completer: Reports<Held>,
    readonly held: Held,
    readonly number: number,
  ) {}

  get run(): ActiveRun {
    return this.held.run.row
  }

  get definition(): Definition {
    return this.held.run.definition
  }

  get target(): Target {
    return this.held.run.target
  }

  get input(): Json {
    return this.held.input
  }

  get headers(): Headers {
    return optionsOf(this.run, this.definition, this.runtime.configCache)?.headers ?? {}
  }

  get isLast(): boolean {
    return this.number >= this.held.run.policy.maximumAttempts
  }

  get traceparent(): string | null {
    return this.runtime.engine.tracing.ofAttempt(this.run, this.number)
  }

  get signal(): AbortSignal {
    if (!this.controller) {
      const controller = (this.controller = new AbortController())
      this.onAbort((reason) => controller.abort(reason))
    }
    return this.controller.signal
  }

  isAborted(): boolean {
    return this.abortedAs !== null
  }

  onAbort(listener: (reason: Error) => void): void {
    if (this.reason) listener(this.reason)
    else this.listeners = this.listeners ? [...this.listeners, listener] : [listener]
  }

  abort(cause: AbortCause): void {
    if (this.abortedAs) return
    this.abortedAs = cause
    const reason = (this.reason = new DOMException(...REASONS[cause]))
    for (const listener of this.listeners ?? []) listener(reason)
  }

  /** Its listeners hold all that the attempt made, which would otherwise live on until its result is written. */
  finish(): void {
    this.closed = true
    this.listeners = undefined
    this.prepared = null
  }

  log(text: string): void {
    if (!this.closed) this.completer.logged(this.held, text)
  }

  progress(value: Json): void {
    if (!this.closed) this.completer.progressed(this.held, value)
  }

  pinCommit(sha: string): void {
    if (!this.closed) this.completer.pinned(this.held, sha)
  }

  async lastCommit(): Promise<string | null> {
    const [state] = await this.runtime.db.query<{ sha: string | null }>(
      'select commits ->> $2 as sha from activity_state where id = $1',
      [this.run.activityId, commitKeyOf(this.held.run)],
    )
    return state?.sha ?? null
  }
}
