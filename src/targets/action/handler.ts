import { format, inspect } from 'node:util'
import type { ActionContext, Handler } from '../../catalog/config.js'
import { readDocument } from '../../model/json.js'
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

/** `signal` is made on first use, and is an own property so that `{...ctx}` keeps it. */
class LazySignal {
  // One descriptor for all: a getter in an object literal makes every context a slow dictionary.
  static readonly #descriptor = {
    enumerable: true,
    get(this: LazySignal) {
      return this.#control.signal
    },
  }
  readonly #control: ActionCall['control']

  constructor(control: ActionCall['control']) {
    this.#control = control
    Object.defineProperty(this, 'signal', LazySignal.#descriptor)
  }
}

function contextOf(call: ActionCall, services: unknown): ActionContext {
  const context = new LazySignal(call.control) as LazySignal & ActionContext
  context.runId = call.runId
  context.activityId = call.activityId
  context.stepId = call.stepId
  context.attempt = call.attempt
  context.scheduledAt = call.scheduledAt
  context.runAs = call.runAs
  context.agentId = call.agentId
  context.conversationId = call.conversationId
  context.metadata = copyOf(call.metadata)
  context.headers = { ...call.headers }
  context.checkoutDir = call.checkoutDir
  context.services = services
  context.log = (...parts) => call.control.log(format(...parts))
  context.progress = (value) => call.control.progress(readDocument(value, ['progress']))
  return context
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

export async function runHandler(handler: Handler, call: ActionCall, services?: Promise<unknown>): Promise<Outcome> {
  let aborted = false
  call.control.onAbort(() => (aborted = true))
  try {
    const context = contextOf(call, services && (await services))
    return aborted ? CANCELLED : outcomeOfOutput(await handler(copyOf(call.input), context), call)
  } catch (thrown) {
    return aborted ? CANCELLED : outcomeOfThrown(thrown)
  }
}
