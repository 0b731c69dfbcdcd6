import { PunctualError } from '../client/errors.js'
import type { Action, StandardSchema } from './define-action.js'

type Taker = Pick<Action, 'code' | 'input'>

export const refused = (field: string[], message: string) =>
  new PunctualError('INVALID', `${field.join('.')}: ${message}`, [{ code: 'INVALID', field, message }])

/** Throws where `JSON.stringify` would put null in a value's place, or leave it out. */
function refuseLoss(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const isLost = typeof value === 'number' ? !Number.isFinite(value) : value === null && this[key] instanceof Date
  const isData = !['bigint', 'function', 'symbol'].includes(typeof value)
  if (isData && !isLost && !(value instanceof Map || value instanceof Set)) return value
  const what = isLost ? String(this[key]) : `a ${isData ? (value as object).constructor.name : typeof value}`
  throw new TypeError(`${key ? JSON.stringify(key) : 'it'} is ${what}`)
}

/** A copy of the value as it will be stored. */
export function asStored(value: unknown, field: string): unknown {
  try {
    return JSON.parse(JSON.stringify(value ?? null, refuseLoss))
  } catch (error) {
    const why = (error as Error).message.split('\n')[0]
    throw refused([field], `It is stored as JSON, and ${why}. Use strings, numbers, booleans, lists and objects.`)
  }
}

async function judge({ '~standard': schema }: StandardSchema, input: unknown) {
  const verdict = await schema.validate(input)
  if (!verdict.issues || input !== null) return verdict
  // JSON has no undefined.
  const asAbsent = await schema.validate(undefined)
  return asAbsent.issues ? verdict : asAbsent
}

/** What the action's schema makes of a stored input. */
export async function parseInput({ code, input: schema }: Taker, input: unknown): Promise<unknown> {
  if (!schema) return input
  const verdict = await judge(schema, input)
  if (!verdict.issues) return verdict.value
  const { path = [], message } = verdict.issues[0]!
  const field = ['input', ...path.map((step) => String(typeof step === 'object' ? step.key : step))]
  throw refused(field, `As JSON, it does not fit the schema of ${JSON.stringify(code)}: ${message}`)
}

/** The action's handler behind its schema. An input that misses it would miss it again, so the run is not retried. */
export function checkedHandler(action: Action): Action['handler'] {
  if (!action.input) return action.handler
  return async (input, context) => {
    const parsed = await parseInput(action, input).catch((error: unknown) => {
      if (!(error instanceof PunctualError)) throw error
      throw Object.assign(new Error(error.message), { name: 'INVALID_INPUT', retryable: false })
    })
    return action.handler(parsed, context)
  }
}
