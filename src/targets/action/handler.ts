import { format, inspect } from 'node:util'
import type { ActionContext, Handler } from '../../catalog/config.js'
import { readResult } from '../../model/json.js'
import type { Outcome } from '../../model/outcome.js'
import { CANCELLED, failure } from '../failure.js'
import { type ActionCall, outcomeOfOutput } from './call.js'

/** Stored documents are shared by all of an activity's runs, and a handler may change what it is given. */
function copyOf<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copyOf) as Value
  // structuredClone would take longer than all the rest of an attempt.
  const copy = { ...value }
  for (const key in copy) if (typeof copy[key] === 'object') copy[key] = copyOf(copy[key])
  return copy
}

/** Every member is an own property, so that `{...ctx}` keeps it. */
class Context implements ActionContext {
  // One descriptor for all: a getter in an object literal makes every context a slow dictionary.
  static readonly #signal = {
    enumerable: true,
    get(this: Context) {
      return this.#control.signal
    },
  }
  readonly #control: ActionCall['control']
  readonly runId
  readonly originalRunId
  readonly activityId
  readonly stepId
  readonly attempt
  readonly scheduledAt
  readonly runAs
  readonly agentId
  readonly conversationId
  readonly metadata
  readonly headers
  readonly checkoutDir
  readonly log: ActionContext['log']
  readonly progress: ActionContext['progress']
  /** Made on first use. */
  declare readonly signal: AbortSignal

  constructor(
    call: ActionCall,
    readonly services: unknown,
  ) {
    const control = (this.#control = call.control)
    this.runId = call.runId
    this.originalRunId = call.originalRunId
    this.activityId = call.activityId
    this.stepId = call.stepId
    this.attempt = call.attempt
    this.scheduledAt = call.scheduledAt
    this.runAs = call.runAs
    this.agentId = call.agentId
    this.conversationId = call.conversationId
    this.metadata = copyOf(call.metadata)
    this.headers = { ...call.headers }
    this.checkoutDir = call.checkoutDir
    this.log = (...parts) => control.log(format(...parts))
    this.progress = (value) => control.progress(readResult(value, ['progress']))
    Object.defineProperty(this, 'signal', Context.#signal)
  }
}

/** Anything can be thrown, even an object whose every property throws in turn. */
function outcomeOfThrown(thrown: unknown): Outcome {
  try {
    const { name, message, retryable } = Object(thrown) as Record<string, unknown>
    const text = typeof message === 'string' ? message : typeof thrown === 'string' ? thrown : inspect(thrown)
    return failure(typeof name === 'string' && name ? name : 'Error', text, retryable !== false)
  } catch {
    return failure('Error', 'The handler threw a value that cannot be read.', true)
  }
}

export const outcomeOfFailure = (thrown: unknown, { control }: ActionCall) =>
  control.isAborted() ? CANCELLED : outcomeOfThrown(thrown)

/** A handler that returns no promise has its outcome at once. In a burst, each promise makes the next start later. */
export function runHandler(handler: Handler, call: ActionCall, services?: unknown): Outcome | Promise<Outcome> {
  if (call.control.isAborted()) return CANCELLED
  try {
    const output = handler(copyOf(call.input), new Context(call, services))
    return isThenable(output) ? awaitOutput(output, call) : outcomeOfOutput(output, call)
  } catch (thrown) {
    return outcomeOfFailure(thrown, call)
  }
}

const isThenable = (value: unknown) => typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

const awaitOutput = (pending: unknown, call: ActionCall) =>
  Promise.resolve(pending).then(
    (output) => outcomeOfOutput(output, call),
    (thrown: unknown) => outcomeOfFailure(thrown, call),
  )
