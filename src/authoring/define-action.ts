import type { ActionContext, ActionOptions } from '../catalog/config.js'

interface Issue {
  readonly message: string
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined
}

type Verdict<Output> = { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] }

/** What is used here of a Standard Schema, which the schemas of Zod, Valibot and ArkType are. */
export interface StandardSchema<Input = unknown, Output = Input> {
  readonly '~standard': {
    readonly validate: (value: unknown) => Verdict<Output> | Promise<Verdict<Output>>
    readonly types?: { readonly input: Input; readonly output: Output } | undefined
    readonly jsonSchema?: {
      readonly input: (options: { target: 'draft-2020-12'; libraryOptions: Record<string, unknown> }) => object
    }
  }
}

/** `Input` is what a caller gives, and `Parsed` what its schema makes of that for the handler. */
export interface Action<Input = unknown, Parsed = Input, Services = unknown, Output = unknown> extends ActionOptions {
  code: string
  input?: StandardSchema<Input, Parsed>
  /** Returns the run's output, which is JSON. */
  handler(input: Parsed, ctx: ActionContext<Services>): Output
  /** A key of `initializers`. */
  initializerGroup?: string
}

/** What JSON Schema would judge before the schema has trimmed a text, or by another rule than the schema's. */
const ABOUT_TEXT = ['pattern', 'format', 'minLength', 'maxLength']

/** The input's shape, for callers that have only the API. Undefined if the schema's library cannot say. */
function shapeOf(schema: StandardSchema<unknown, unknown> | undefined): object | undefined {
  try {
    const options = { target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } } as const
    const whole = schema?.['~standard'].jsonSchema?.input(options)
    const keep = (key: string, value: unknown) =>
      ABOUT_TEXT.includes(key) && typeof value !== 'object' ? undefined : value
    // No input is stored as null, which a schema that takes undefined must not refuse.
    return whole && { ...(JSON.parse(JSON.stringify(whole, keep)) as object), ...orNothing(whole, schema!) }
  } catch {
    return undefined
  }
}

function orNothing({ type }: { type?: unknown }, schema: StandardSchema<unknown, unknown>) {
  const verdict = schema['~standard'].validate(undefined)
  if (verdict instanceof Promise) verdict.catch(() => {})
  const needsInput = !(verdict instanceof Promise) && verdict.issues
  return typeof type === 'string' && type !== 'null' && !needsInput ? { type: [type, 'null'] } : {}
}

/** An action with its name and its types, for a config module, `createPunctual`, `schedule` and `work`. */
export function defineAction<Parsed = unknown, Input = Parsed, Services = unknown, Output = unknown>(
  action: Action<Input, Parsed, Services, Output>,
): Action<Input, Parsed, Services, Output> {
  return { ...action, inputSchema: action.inputSchema ?? shapeOf(action.input) }
}
