// The contract of a kind of target. A kind is one folder here, its input in `api/activities/target-inputs.ts`, and its
// entry in `kinds.ts`. An attempt gives a result, children or a wait: see `model/outcome.ts`.
import type { Logger } from 'pino'
import type { LoadedConfig } from '../catalog/config.js'
import type { Clock } from '../db/clock/clock.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { CredentialCache } from '../db/credential-cache.js'
import type { Database } from '../db/database.js'
import type { Run } from '../db/entities/run.js'
import type { Sql } from '../db/sql.js'
import type { EndpointMessage } from '../model/endpoint-message.js'
import type { Json, JsonObject } from '../model/json.js'
import type { Children, Outcome, Success, Wait, WaitEnd } from '../model/outcome.js'
import type { Target } from '../model/target.js'
import type { Matchable } from '../triggers/event-reach.js'
import type { Match } from '../triggers/find-triggers.js'
import type { ActionRunner } from './action/runner.js'
import type {
  Admitted,
  Attempt,
  Facets,
  FiringContext,
  Pool,
  Route,
  Setting,
  TemplateRoots,
  WaitContext,
  Waiting,
} from './contract.js'

/** A refusal's field starts inside the kind's own input. */
export interface Kind<Input = unknown, Stored extends Target = Target> {
  type: Stored['type']
  /** Its field in `TargetInput` or `StepTargetInput`. */
  member: string

  /** Normalises and checks it when it is saved. */
  read(
    input: Input,
    stored: Stored | undefined,
    setting: Setting,
    roots: TemplateRoots,
    kindOf: (target: Target) => Kind,
  ): Stored
  /** Checks a step against the node of an activity that calls its workflow. A step has none when it is published. */
  checkOnNode?(target: Stored, configCache: ConfigCache, nodePath: string, field: string[]): void

  asInput(target: Stored): JsonObject | string
  /** Its part of `attributesJson`, where that is not its input's fields. */
  attributes?(target: Stored): JsonObject
  /** A published step as those who are no admins read it. */
  redacted?(target: Stored): Stored
  facets?(target: Stored): Facets

  /** How long a run of it takes however well it goes. */
  leastDuration?(target: Stored, configCache: ConfigCache, kindOf: (target: Target) => Kind): number

  /** Checks what may have changed since it was saved, and renders its templates. Without it, it is admitted as it is. */
  admit?(target: Stored, firing: FiringContext): Admitted
  /** The part of it in which templates are looked up. */
  templated?(target: Stored): Json | undefined
  /** Whether `admit` may name a price, so that the wallet is read first. */
  isPriced?(target: Stored, configCache: ConfigCache): boolean
  /** It counts toward its user's quotas, and not toward its agent's. */
  sparesAgentQuotas?: true
  /** It counts toward DAILY_NOTIFY_FIRES. */
  usesNotifyQuota?: true

  /** Never throws, also when the endpoint or the action has gone. Without it, or on null, it needs no queue. */
  route?(target: Stored, configCache: ConfigCache): Route | null
  /** For a kind that names a queue after an action. */
  queueOfAction?(code: string): string
  /** Carries out the attempts of a target that has a queue. Each server makes one. */
  executor?(parts: ExecutorParts): KindExecutor<Stored>
  /** The attempt of a target that has no queue, made in the transaction that lets its run start. */
  begin?(target: Stored): Success | Children | Wait

  /** For a kind whose attempt gives a wait. */
  wait?: WaitRules<Stored>
  /** For a kind whose action gives inputs, each of which gets a child run. */
  fanOut?: { readInputs(output: unknown): Json[]; targetOfInput(target: Stored): Target }
  /** For a kind that pins commits: what the last one that succeeded is remembered under. */
  commitSource?(target: Stored): string[]
  /** Why these runs of it, which have pinned commits, must not be carried out again: a message for each id. */
  superseded?(runs: Pinned[], source: { sql: Sql; configCache: ConfigCache }): Promise<Map<string, string>>
}

export type Pinned = Pick<Run, 'id' | 'activityId' | 'stepId' | 'cause' | 'lineage' | 'commitSha'>

/** A wait ends when it expires, when its run is cancelled, or when a service calls the engine's `endWait`. */
export interface WaitRules<Stored extends Target> {
  /** Counted from the start of the attempt. It is asked of the stored target too, so no template may change it. */
  duration(target: Stored): number
  expire(target: Stored): WaitEnd
  /** Its run's message meanwhile. */
  describe?(target: Stored): string
  /** To store what these runs wait for, to tell people, or to end those for which it has come. */
  began?(waits: Waiting<Stored>[], context: WaitContext): Promise<void>
  /**
   * To end those for which it has come. It is called after the commit that began them, so that nothing slips between,
   * after each event that `events` finds for them, and last before they expire.
   */
  check?(waits: Waiting<Stored>[], context: WaitContext): Promise<void>
  /** For a wait that a trigger event may end. */
  events?: {
    /** No template may change it. Only events of the sources that published steps name are marked `isAwaited`. */
    sourceOf(target: Stored): string
    /** The runs that these may be for. */
    findRuns(sql: Sql, events: Matchable[]): Promise<Match[]>
  }
  /** To remove what `began` stored, however they ended. One that ends as it begins may not have been shown to `began`. */
  ended?(runIds: string[], context: WaitContext): Promise<void>
}

export interface MailSettings {
  smtpUrl: string
  from: string
}

export interface ExecutorParts {
  config: LoadedConfig
  configCache: ConfigCache
  credentialCache: CredentialCache
  db: Database
  clock: Clock
  dataDir: string
  commandConcurrency: number
  mail?: MailSettings
  log: Logger
  runner: ActionRunner
}

/** A kind's share of the `Executor`. */
export interface KindExecutor<Stored extends Target> {
  /** False for a queue that another kind named. */
  serves?(queue: string): boolean
  /** Of a queue that it serves. */
  poolOf?(queue: string): Pool | null
  prepare?(attempt: Attempt, target: Stored, at: number): object | null
  /** Returns the outcome, or else nothing and calls `done`. A thrown Refusal fails the run as INVALID_TARGET. */
  attempt<Given extends Attempt>(
    attempt: Given,
    target: Stored,
    done: (attempt: Given, outcome: Outcome) => void,
  ): Outcome | Promise<Outcome> | void
  /** For the kind that sends to endpoints. It may throw as `attempt` may. */
  sendMessage?(endpoint: string, message: EndpointMessage, signal: AbortSignal): Promise<Outcome>
  close?(): Promise<void>
}

/** A stored target's fields as its input takes them. */
export const fieldsOf = <Stored extends Target>({ type, ...fields }: Stored) => fields
