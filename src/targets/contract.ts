// What the engine and the services hand to a target, and get back. `kind.ts` is what a kind provides.
import type { Principal } from '../access/caller.js'
import type { Credentials } from '../access/credentials.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { ActiveRun } from '../db/entities/run.js'
import type { Transaction } from '../db/sql.js'
import type { Definition } from '../model/definition.js'
import type { EndpointMessage } from '../model/endpoint-message.js'
import type { Headers } from '../model/headers.js'
import type { Json } from '../model/json.js'
import type { Message, Outcome, WaitEnd } from '../model/outcome.js'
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
  run: { id: string; originalId: string; scheduledAt: string }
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
  /** The version that the run is bound to already, as a retry is. */
  workflowVersion?: number | null
}

/** A target that passed its checks at fire time. Where no template changed them, these are the stored objects. */
export interface Admitted {
  /** Rendered, but for its own `input`, which is below. */
  target: Target
  input: Json
  price?: number
  workflowVersion?: number
}

/** What attempts of one sort are like. */
export interface Traits {
  /** The defaults of these execution options. */
  maximumAttempts: number
  startToCloseTimeout: number
  /** With a `scheduleToCloseTimeout`, attempts are unlimited by default. */
  retriesUntilClose: boolean
  /** A result that comes after an abort still counts. */
  keepsLateResult: boolean
  /** The queue's next attempt is best started in the same turn as this one ends. */
  startsNextAtOnce: boolean
}

/** Where a target's attempts are carried out. */
export interface Route {
  /** Servers and workers claim by it, and only its kind reads the name. Null where the kind's `begin` is the attempt. */
  queue: string | null
  traits: Traits
  /** The code of the action that an attempt calls. */
  action?: string
  /** The endpoint whose `ratePerMinute` each attempt must pass. */
  ratedEndpoint?: string
}

/** What the API shows of a target, and lists are filtered by. */
export interface Facets {
  action?: string
  workflowCode?: string
  newCommitsOnly?: boolean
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
  readonly prepared: object | null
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

/** A bound on the attempts in flight, which all queues of the same key share. */
export interface Pool {
  key: string
  size: number
}

/** What became of one try at sending a message. */
export type Sent = Extract<Outcome, { kind: 'succeeded' | 'failed' }>

/** Carries out attempts on this server. */
export interface Executor {
  /** The codes of the actions in this server's config module. */
  readonly actions: string[]
  /** Whether this server can carry out the queue's attempts. A remote action's queue is for workers. */
  serves(queue: string): boolean
  poolOf(queue: string): Pool | null
  /** Does what can be done for an attempt before it starts at the instant `at`. It has no effect outside. */
  prepare(attempt: Attempt, at: number): object | null
  /** Calls `done` once, perhaps before it returns; after an abort, once the work has stopped. Its documents are within their limits. */
  attempt<Given extends Attempt>(attempt: Given, done: (attempt: Given, outcome: Outcome) => void): void
  /** One try at a message that is no run's, in the endpoint's format. It never rejects. */
  sendMessage(endpoint: string, message: EndpointMessage, signal?: AbortSignal): Promise<Sent>
  close(): Promise<void>
}

/** A run that waits, in a transaction that has it locked. */
export interface Waiting<Stored extends Target = Target> {
  readonly run: Readonly<ActiveRun>
  readonly definition: Definition
  /** Rendered. */
  readonly target: Stored
  readonly expiresAt: number
  /** Stores a notification about the run for each of them, or else, if they come to nobody, for the admins. */
  notify(audience: { usernames?: string[]; groups?: string[] }, message: Message): void
  /** For what was awaited and has come already. */
  end(end: WaitEnd): void
}

/** The transaction in which waits begin or end. */
export interface WaitContext {
  sql: Transaction
  configCache: ConfigCache
  credentials: Credentials
  /** Where people reach the dashboard, with no slash at the end. */
  publicUrl: string | undefined
  now: number
}
