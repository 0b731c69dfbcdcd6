// Charges every field's value, and what every query reads, to the operation's allowance.
import {
  getNamedType,
  GraphQLError,
  type GraphQLField,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  isIntrospectionType,
  isLeafType,
  isNonNullType,
  isObjectType,
} from 'graphql'
import { type Allowance, OBJECT_BYTES, VALUE_BYTES, weigh } from './allowance.js'
import { type Context, weighRows } from './context.js'

type Source = Record<string, unknown>
type Field = GraphQLField<Source, Context>
type Resolver = GraphQLFieldResolver<Source, Context>

/** The catalog is in memory already, so listing it reads nothing. */
const IN_MEMORY = ['Action', 'Calendar', 'Endpoint', 'ProjectNode', 'Workflow']

/** Unwinds an execution whose answer will be dropped. Having a path, it is not wrapped again for each field. */
const DROPPED = new GraphQLError('The answer is too large.', { path: [], extensions: { code: 'TOO_LARGE' } })

const weighObjects = (value: unknown) => (Array.isArray(value) ? value.length * OBJECT_BYTES : 0) + VALUE_BYTES

function charging({ name, type, resolve = (source) => source[name] }: Field): Resolver {
  const weightOf = isLeafType(getNamedType(type)) ? weigh : weighObjects
  const isRequired = isNonNullType(type)
  const charge = (allowance: Allowance, key: string, value: unknown) => {
    if (!allowance.refusal) allowance.answer(key.length + weightOf(value))
    return value
  }
  return function charged(source, args, context, info): unknown {
    const { allowance } = context
    if (allowance.refusal && isRequired) throw DROPPED
    if (allowance.refusal) return null
    if (allowance.waiting) return allowance.waiting.then(() => charged(source, args, context, info))
    const key = info.path.key as string
    const value = resolve(source, args, context, info)
    if (!(value instanceof Promise)) return charge(allowance, key, value)
    return value.then(
      (resolved) => charge(allowance, key, resolved),
      (error: unknown) => Promise.reject(allowance.refusal ? DROPPED : (error as Error)),
    )
  }
}

export function meterFields(schema: GraphQLSchema): void {
  for (const field of Object.values(schema.getQueryType()!.getFields()) as Field[]) {
    if (IN_MEMORY.includes(getNamedType(field.type).name)) continue
    const resolve = field.resolve!
    field.resolve = (root, args, context, info) =>
      context.allowance.read(() => resolve(root, args, context, info), weighRows)
  }
  for (const type of Object.values(schema.getTypeMap())) {
    if (!isObjectType(type) || isIntrospectionType(type)) continue
    for (const field of Object.values(type.getFields()) as Field[]) field.resolve = charging(field)
  }
}
