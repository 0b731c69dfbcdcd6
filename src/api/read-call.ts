// Reads an application's call with the API's own input types, so that it takes exactly what a mutation takes.
import { coerceInputValue, type GraphQLInputType } from 'graphql'
import { activityInputOf, type ScheduleOptions } from '../authoring/schedule-options.js'
import { PunctualError } from '../client/errors.js'
import type { CreateActivityInput } from '../model/inputs.js'
import { isJsonObject } from '../model/json.js'
import { invalid } from '../model/refusal.js'
import { readKey } from '../model/text.js'
import { nodePathOf } from '../services/activities/read-definition.js'
import type { Call, ReadCall } from '../services/calls/call.js'
import { buildApiSchema } from './schema.js'

const INPUT = buildApiSchema().getType('CreateScheduledActivityInput') as GraphQLInputType

function readCancel(key: string, options: object): Call {
  const { nodePath = null, ...others } = options as { nodePath?: unknown }
  const [unknown] = Object.keys(others)
  if (unknown !== undefined) throw invalid([unknown], 'It is no option of cancel, which takes nodePath.')
  if (nodePath !== null && typeof nodePath !== 'string') throw invalid(['nodePath'], 'Give it as a string.')
  return { nodePath: nodePathOf({ nodePath }), key: readKey(key, ['key']), input: null }
}

function readSchedule(given: Parameters<typeof activityInputOf>[0], now: number): Call {
  const input = coerceInputValue(activityInputOf(given, now), INPUT, (path, _value, { message }) => {
    throw invalid(path.map(String), message)
  }) as CreateActivityInput
  return { nodePath: nodePathOf(input), key: input.key == null ? null : readKey(input.key, ['key']), input }
}

export const readCall: ReadCall = ({ action, key, input, options }, now) => {
  if (!isJsonObject(options)) throw invalid(['options'], 'Give them as an object.')
  try {
    if (action === null) return readCancel(key!, options)
    return readSchedule({ action, input, options: options as unknown as ScheduleOptions }, now)
  } catch (error) {
    const refusal = error instanceof PunctualError && error.userErrors[0]
    throw refusal ? invalid(refusal.field!, refusal.message) : error
  }
}
