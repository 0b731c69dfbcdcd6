import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv'
import { Ajv2020 } from 'ajv/dist/2020.js'
import formats from 'ajv-formats'
import { isJsonObject, type Json, type JsonObject, readDocument } from '../model/json.js'
import { invalid } from '../model/refusal.js'
import { hasTemplate } from '../model/template.js'
import { quoted } from '../model/text.js'

const OPTIONS: Options = { strict: false, allErrors: true, verbose: true, ownProperties: true, logger: false }
const dialects = new Map<boolean, Ajv>()
const validators = new WeakMap<JsonObject, ValidateFunction>()

function validatorOf(schema: JsonObject): ValidateFunction {
  const known = validators.get(schema)
  if (known) return known
  const isDraft7 = String(schema.$schema).includes('draft-07')
  const ajv = dialects.get(isDraft7) ?? formats.default(new (isDraft7 ? Ajv : Ajv2020)(OPTIONS))
  dialects.set(isDraft7, ajv)
  try {
    const validate = ajv.compile(schema)
    validators.set(schema, validate)
    return validate
  } finally {
    // Ajv would keep every version of every schema, and refuse the second one with the same `$id`.
    ajv.removeSchema()
  }
}

export function readInputSchema(given: unknown, field: string[]): Json {
  const schema = readDocument(given, field)
  try {
    if (!isJsonObject(schema)) throw new Error('it is not an object')
    if (schema.$async) throw new Error('$async is not part of JSON Schema')
    validatorOf(schema)
  } catch (error) {
    throw invalid(field, `This is not a JSON Schema of draft 2020-12 or 7: ${(error as Error).message.slice(0, 300)}.`)
  }
  return schema
}

/** Something with an input schema: an action or a workflow. */
export interface Taker {
  code: string
  inputSchema: Json
}

function missesOf({ inputSchema }: Taker, input: Json): ErrorObject[] {
  if (!isJsonObject(inputSchema)) return []
  const validate = validatorOf(inputSchema)
  return validate(input) ? [] : validate.errors!
}

function refusal({ code }: Taker, miss: ErrorObject, field: string[]) {
  const extra = typeof miss.params.additionalProperty === 'string' ? ` (${quoted(miss.params.additionalProperty)})` : ''
  const where = `input${miss.instancePath.slice(0, 200).replaceAll('/', '.')}`
  return invalid(field, `The input does not fit the schema of ${quoted(code)}: ${where} ${miss.message}${extra}.`)
}

export function checkInput(taker: Taker, input: Json, field: string[]): void {
  if (taker.inputSchema === null) return
  const [miss] = missesOf(taker, input)
  if (miss) throw refusal(taker, miss, field)
}

const ALTERNATIVES = new Set(['anyOf', 'oneOf', 'if', 'contains'])
const ABOUT_KEYS = new Set(['required', 'additionalProperties'])

/** For an input that is only partly known when saved: refuses the misses under `pointer` that no firing can cure. */
export function checkUnrenderedInput(taker: Taker, input: Json, field: string[], pointer = ''): void {
  const misses = missesOf(taker, input)
  const isCertain = (miss: ErrorObject) =>
    `${miss.instancePath}/`.startsWith(`${pointer}/`) &&
    (ABOUT_KEYS.has(miss.keyword) || !hasTemplate(miss.data as Json))
  if (misses.some((miss) => ALTERNATIVES.has(miss.keyword) && !isCertain(miss))) return
  const miss = misses.find(isCertain)
  if (miss) throw refusal(taker, miss, field)
}
