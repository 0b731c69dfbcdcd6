import type { ActionContext } from '../../catalog/config.js'
import { type Json, readResult } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import type { Outcome } from '../../model/outcome.js'
import type { Attempt } from '../contract.js'
import { failure } from '../failure.js'
import { readInputs } from '../workflow/inputs.js'

/** One attempt of an action. It needs no database, so a remote worker can make one from a claimed run. */
export interface ActionCall extends Omit<ActionContext, 'signal' | 'log' | 'progress' | 'services'> {
  input: Json
  traceparent?: string | null
  /** It is an `inputsFrom` call, whose output is a list of inputs. */
  yieldsInputs?: boolean
  control: Pick<Attempt, 'signal' | 'isAborted' | 'onAbort' | 'log' | 'progress'>
}

export const outputBytesOf = (call: ActionCall) => (call.yieldsInputs ? LIMITS.requestBytes : LIMITS.documentBytes)

/** The action has done its work, so an output that can't be kept is no reason to do it again. */
export function outcomeOfOutput(output: unknown, call: ActionCall): Outcome {
  try {
    return { kind: 'succeeded', output: call.yieldsInputs ? readInputs(output) : readResult(output, []) }
  } catch (error) {
    const why = error instanceof Error ? error.message : 'It is not JSON.'
    return failure('INVALID_OUTPUT', `The action's output cannot be used. ${why}`, false)
  }
}
