import { format, inspect } from 'node:util'
import type { ActionContext, Handler } from '../../catalog/config.js'
import { readDocument } from '../../model/json.js'
import type { Outcome } from '../../model/outcome.js'
import { CANCELLED, failure } from '../failure.js'
import { type ActionCall, outcomeOfOutput } from './call.js'

/** Stored documents are shared by all of an activity's runs, and a handler may change what it is given. */
const copyOf = <Value>(value: Value): Value =>
  typeof value === 'object' && value !== null ? (JSON.parse(JSON.stringify(value)) as Value) : value

const contextOf = ({ control, ...call }: ActionCall, services: unknown): ActionContext => ({
  runId: call.runId,
  activityId: call.activityId,
  stepId: call.stepId,
  attempt: call.attempt,
  scheduledAt: call.scheduledAt,
  runAs: call.runAs,
  agentId: call.agentId,
  conversationId: call.conversationId,
  metadata: copyOf(call.metadata),
  headers: { ...call.headers },
  checkoutDir: call.checkoutDir,
  services,
  log: (...parts) => control.log(format(...parts)),
  progress: (value) => control.progress(readDocument(value, ['progress'])),
  get signal() {
    return control.signal
  },
})

/** Anything can be thrown, even an object whose every property throws in turn. */
export function outcomeOfThrown(thrown: unknown): Outcome {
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
