// What the engine and the services need of every kind of target.
import type { Principal } from '../access/caller.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { ActiveRun } from '../db/entities/run.js'
import type { Definition } from '../model/definition.js'
import type { Headers } from '../model/headers.js'
import type { Json } from '../model/json.js'
import type { Outcome } from '../model/outcome.js'
import type { Target } from '../model/target.js'

/** Where a target stands, and whose rights it uses. */
export interface Setting {
  configCache: ConfigCache
  principal: Principal
  /** Null for a step that is being published, which has no node until it is fired. */
  nodePath: string | null
}

/** Which templates can have a value, known when a target is saved. */
export interface TemplateRoots {
  event: boolean
  /** The steps that have succeeded by the time this one starts. */
  steps: readonly string[]
}

/** What templates are looked up in. */
export interface TemplateScope {
  run: { id: string; scheduledAt: string }
  activity: { id: string; key: string | null }
  input: Json
  event?: { id: string; source: string; type: string | null; payload: Json }
  steps?: Record<string, { output: Json }>
}

export interface FiringContext extends Setting {
  /** Made on demand: most targets have no template. */
  scope(): TemplateScope
  /** Data that takes the place of the stored input, and is never expanded. */
  input?: Json
}

/** A target that passed its checks at fire time. Where no template changed them, these are the stored objects. */
export interface Admitted {
  /** Rendered, but for its own `input`, which is below. */
  target: Target
  input: Json
  price?: number
  workflowVersion?: number
}

/** What a target's attempts need, and their defaults. */
export interface Route {
  /** `action:<code>`, `change:<code>`, `http:<origin>` or `notify`. Null for a sleep, and a workflow without `inputsFrom`. */
  queue: string | null
  /** The endpoint whose `ratePerMinute` each attempt must pass. */
  ratedEndpoint?: string
  profile: 'handler' | 'outbound' | 'process'
}

/** An outbound attempt's request, ready to send. */
export interface SignedRequest {
  /** Whether it may reach a private address. */
  trusted: boolean
  /** `headers` has names and values in turn. */
  options: { origin: string; path: string; method: string; headers: string[]; body: Buffer }
  /** Those among them that an admin set. */
  endpointHeaders?: Headers | null
  signedAt: number
  /** The secrets and the endpoint are as of this version. */
  configVersion: number
}

/** One attempt, as its target sees it. */
export interface Attempt {
  readonly run: Readonly<ActiveRun>
  readonly definition: Definition
  /** Rendered. */
  readonly target: Target
  readonly input: Json
  readonly number: number
  /** The run allows no other after it, and it must be made at most once. */
  readonly isLast: boolean
  /** The execution options' headers. */
  readonly headers: Headers
  readonly traceparent: string | null
  /** What `Executor.prepare` made for it. */
  readonly prepared: SignedRequest | null
  /** Made on first use, and dear in a burst: prefer `onAbort`. */
  readonly signal: AbortSignal
  isAborted(): boolean
  /** Calls `listener` when the attempt is cancelled, times out or loses its lease; at once if it already has. */
  onAbort(listener: (reason: Error) => void): void
  /** Adds one entry to the run's log. */
  log(text: string): void
  progress(value: Json): void
  /** Records the commit that the run carries out. Later attempts find it in `run.commitSha`. */
  pinCommit(sha: string): void
  /** The commit at which this change last succeeded. */
  lastCommit(): Promise<string | null>
}

/** Carries out attempts on this server. */
export interface Executor {
  /** The codes of the actions in this server's config module. */
  readonly actions: string[]
  /** Whether this server can carry out the queue's attempts. A remote action's queue is for workers. */
  serves(queue: string): boolean
  /** A bound on the attempts in flight that the queue shares with all queues of the same key. */
  poolOf(queue: string): { key: string; size: number } | null
  /** Does what can be done for an attempt before it starts at the instant `at`. It has no effect outside. */
  prepare(attempt: Attempt, at: number): SignedRequest | null
  /**
   * Calls `done` once, perhaps before it returns; after an abort, once the work has stopped. An output has passed
   * `readDocument`, or `readInputs` for an `inputsFrom`.
   */
  attempt<Given extends Attempt>(attempt: Given, done: (attempt: Given, outcome: Outcome) => void): void
  close(): Promise<void>
}

export const actionQueue = (code: string) => `action:${code}`
