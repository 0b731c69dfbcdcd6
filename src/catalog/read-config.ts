import { z } from 'zod'
import { checkedHandler } from '../authoring/check-input.js'
import type { StandardSchema } from '../authoring/define-action.js'
import { ActionRequirement } from '../model/enums.js'
import { isJsonObject } from '../model/json.js'
import { invalid, Refusal } from '../model/refusal.js'
import { quoted } from '../model/text.js'
import { readActionRule } from './actions.js'
import { readCode } from './code.js'
import type { CommandAction, Handler, HandlerAction, LoadedConfig } from './config.js'

const aFunction = <Fn>() => z.custom<Fn>((value) => typeof value === 'function', 'Expected a function')
const options = {
  description: z.string().optional(),
  inputSchema: z.custom<object>(isJsonObject, 'Expected a JSON Schema object').optional(),
  requires: z.array(z.enum(ActionRequirement)).optional(),
  deprecated: z.boolean().optional(),
  groups: z.array(z.string()).optional(),
  initializerGroup: z.string().optional(),
}
const handlerAction = z.strictObject({
  ...options,
  handler: aFunction<Handler>(),
  code: z.string().optional(),
  input: z
    .custom<StandardSchema>(
      (value) => '~standard' in Object(value),
      "Expected a Standard Schema, such as Zod's. A JSON Schema goes in `inputSchema`",
    )
    .optional(),
})
const commandAction = z.strictObject({
  ...options,
  command: z
    .array(z.string(), "Expected the program and its arguments as a list, like ['./deploy.sh', '--fast']")
    .refine(([program]) => Boolean(program), 'Expected the name of a program first'),
  env: z.record(z.string(), z.string()).optional(),
  cwd: z.string().optional(),
  stdin: z.string().optional(),
  inheritEnv: z.boolean().optional(),
})
const config = z
  .object({
    actions: z.preprocess(byCode, z.record(z.string(), z.unknown())).optional(),
    initializers: z.record(z.string(), aFunction<() => unknown>()).optional(),
  })
  .strict()

function byCode(actions: unknown): unknown {
  if (!Array.isArray(actions)) return actions
  const named = new Map<string, unknown>()
  for (const [index, action] of actions.entries()) {
    const code: unknown = action?.code
    const field = ['actions', String(index)]
    if (typeof code !== 'string') throw invalid(field, 'An action in a list needs a `code`. Make it with defineAction.')
    if (named.has(code)) throw invalid(field, `The code ${quoted(code)} is in the list twice. Keep one.`)
    named.set(code, action)
  }
  return Object.fromEntries(named)
}

function parse<Parsed>(schema: z.ZodType<Parsed>, value: unknown, field: string[]): Parsed {
  const result = schema.safeParse(value)
  if (result.success) return result.data
  const issue = result.error.issues[0]!
  throw invalid([...field, ...issue.path.map(String)], `${issue.message}.`)
}

function readAction(code: string, given: unknown, groups: Map<string, unknown>): HandlerAction | CommandAction {
  const field = ['actions', code]
  if (readCode(code, field) !== code) throw invalid(field, 'The code has space around it. Remove that.')
  const whole = typeof given === 'function' ? { handler: given } : given
  if (!isJsonObject(whole) || 'handler' in whole === 'command' in whole) {
    throw invalid(field, 'An action is a function, or an object with exactly one of `handler` and `command`.')
  }
  const action = 'command' in whole ? parse(commandAction, whole, field) : parse(handlerAction, whole, field)
  if (action.initializerGroup !== undefined && !groups.has(action.initializerGroup)) {
    throw invalid([...field, 'initializerGroup'], `Add ${quoted(action.initializerGroup)} to \`initializers\`.`)
  }
  readActionRule(action, undefined, field)
  if (!('handler' in action)) return action
  if ((action.code ?? code) !== code)
    throw invalid(
      [...field, 'code'],
      `It differs from its key. Give the actions as a list, or the key ${quoted(action.code!)}.`,
    )
  return { ...action, handler: checkedHandler({ ...action, code }) }
}

/** Checks what a config module exports. An error's message starts with the key at fault. */
export function readConfig(exported: unknown): Omit<LoadedConfig, 'folder'> {
  try {
    if (!isJsonObject(exported)) throw invalid([], 'Expected an object, like `export default { actions: {} }`.')
    const { actions = {}, initializers = {} } = parse(config, { ...exported }, [])
    const groups = new Map(Object.entries(initializers))
    return {
      actions: new Map(Object.entries(actions).map(([code, given]) => [code, readAction(code, given, groups)])),
      initializers: groups,
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    throw new Error(`${error.field.join('.') || 'the default export'}: ${error.message}`, { cause: error })
  }
}
