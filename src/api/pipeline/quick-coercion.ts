import { type GraphQLInputObjectType, type GraphQLInputType, isLeafType, isListType, isNonNullType } from 'graphql'

/** Throws on anything but a well-formed value. */
type Coerce = (value: unknown) => unknown

const UNUSUAL = new Error('The value is left to graphql-js.')
const objectCoercions = new WeakMap<GraphQLInputObjectType, Coerce>()

/**
 * Coerces a well-formed value by visiting only the fields that it has. graphql-js visits every field of the type, which
 * takes longer than saving the activity. It still judges, and words the errors for, whatever this throws on.
 */
export function quickCoercion(type: GraphQLInputType): Coerce {
  const required = isNonNullType(type)
  const coerce = ofPresent(required ? type.ofType : type)
  return (value) => {
    if (value === null && !required) return null
    const coerced = value == null ? undefined : coerce(value)
    if (coerced === undefined) throw UNUSUAL
    return coerced
  }
}

function ofPresent(type: GraphQLInputType): Coerce {
  if (isLeafType(type)) return (value) => type.parseValue(value) as unknown
  if (isListType(type)) {
    const item = quickCoercion(type.ofType)
    return (value) => (Array.isArray(value) ? value.map(item) : undefined)
  }
  const objectType = type as GraphQLInputObjectType
  // On first use, because a type may hold itself.
  let coerce: Coerce | undefined
  return (value) => (coerce ??= objectCoercions.get(objectType) ?? ofObject(objectType))(value)
}

function ofObject(type: GraphQLInputObjectType): Coerce {
  const fields = Object.values(type.getFields())
  const coercions = new Map(fields.map((field) => [field.name, quickCoercion(field.type)]))
  const needed = fields.filter((field) => field.defaultValue !== undefined || isNonNullType(field.type))
  const coerce: Coerce = (value) => {
    if (typeof value !== 'object' || Array.isArray(value)) throw UNUSUAL
    const given = value as Record<string, unknown>
    const names = Object.keys(given)
    if (type.isOneOf && (names.length !== 1 || given[names[0]!] === null)) throw UNUSUAL
    const coerced: Record<string, unknown> = {}
    for (const name of names) {
      const field = coercions.get(name)
      if (!field) throw UNUSUAL
      coerced[name] = field(given[name])
    }
    for (const { name, defaultValue } of needed) {
      if (coerced[name] !== undefined) continue
      if (defaultValue === undefined) throw UNUSUAL
      coerced[name] = defaultValue
    }
    return coerced
  }
  objectCoercions.set(type, coerce)
  return coerce
}
