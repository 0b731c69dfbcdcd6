// The shape of a config module, as its author writes it and as it is once loaded.
import type { Action } from '../authoring/define-action.js'
import type { ActionRequirement } from '../model/enums.js'
import type { Json } from '../model/json.js'

export interface ActionContext<Services = unknown> {
  /** The same on every attempt: use it as an idempotency key. */
  runId: string
  /** The same in a run and in all its retries: the `runId` of the first. */
  originalRunId: string
  activityId: string
  /** Null outside a workflow. */
  stepId: string | null
  /** Starts at 1. */
  attempt: number
  /** The nominal time, in RFC 3339. */
  scheduledAt: string
  runAs: string
  agentId: string | null
  conversationId: string | null
  metadata: Json
  /** The execution options' headers. */
  headers: Record<string, string>
  /** Aborted when the attempt is cancelled, times out or loses its lease. */
  readonly signal: AbortSignal
  /** Adds an entry to the run's log. Takes what `console.log` takes. */
  log(...parts: unknown[]): void
  /** Replaces the run's progress with any JSON value. */
  progress(value: unknown): void
  /** What the initializer of the action's group returned. */
  services: Services
  /** For a change: a private checkout of its commit, removed after the attempt. */
  checkoutDir?: string
}

/** What a change gives its action. */
export type ChangeActionInput = { nodePath: string; commitSha: string; overrides: Json; metadata: Json }

/** Returns the run's output, which is JSON. Declared as a method, so that one with narrower types fits a `Config`. */
export type Handler<Input = unknown, Services = unknown> = {
  handle(input: Input, ctx: ActionContext<Services>): unknown
}['handle']

export interface ActionOptions {
  description?: string
  /** A JSON Schema that every input must fit. */
  inputSchema?: object
  /** What it needs from somebody who attends it. An action that requires anything cannot be scheduled. */
  requires?: ActionRequirement[]
  deprecated?: boolean
  /** Whose members may schedule it; `*` is everyone. Admins only by default. */
  groups?: string[]
}

export interface HandlerAction extends ActionOptions {
  handler: Handler
  /** A key of `initializers`. */
  initializerGroup?: string
}

export interface CommandAction extends ActionOptions {
  /** The program and its arguments. No shell reads them. */
  command: string[]
  /** Variables to add to its environment. */
  env?: Record<string, string>
  /** Its working folder, counted from the config module's folder or, in a change, from the checkout. */
  cwd?: string
  /** The text on its standard input, in place of the run's input as JSON. */
  stdin?: string
  /** False: it gets `env` and the run's own variables, and none of the server's. */
  inheritEnv?: boolean
}

export interface Config {
  /** A list of what `defineAction` gave, or each action under its code. */
  actions?: readonly Action[] | Record<string, Action | Handler | HandlerAction | CommandAction>
  /** For each group a set-up function, run once before the group's first attempt. Its result is `ctx.services`. */
  initializers?: Record<string, () => unknown>
}

export interface LoadedConfig {
  /** The module's folder, from which relative programs are found. */
  folder: string
  actions: Map<string, HandlerAction | CommandAction>
  initializers: Map<string, () => unknown>
  /** An application gave these, and the errors that nothing catches in its process are its own affair. */
  isHosted?: true
}
