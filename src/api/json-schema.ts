// GraphQL's input types as JSON Schema, for editors and assistants.
import {
  type GraphQLInputObjectType,
  type GraphQLInputType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isRequiredInputField,
} from 'graphql'

const SCALARS: Record<string, object> = {
  Boolean: { type: 'boolean' },
  Int: { type: 'integer' },
  Float: { type: 'number' },
  JSON: {},
}

/** Gives what stands where an input object is used: its schema, or a reference to that. */
type Nest = (type: GraphQLInputObjectType) => object

export function jsonSchemaOf(type: GraphQLInputType, nest: Nest = objectSchemaOf): object {
  if (isNonNullType(type)) return jsonSchemaOf(type.ofType, nest)
  if (isListType(type)) return { type: 'array', items: jsonSchemaOf(type.ofType, nest) }
  if (isEnumType(type)) return { enum: type.getValues().map(({ name }) => name) }
  return isInputObjectType(type) ? nest(type) : (SCALARS[type.name] ?? { type: 'string' })
}

export function objectSchemaOf(type: GraphQLInputObjectType, nest?: Nest) {
  const fields = Object.values(type.getFields())
  return {
    description: type.description,
    type: 'object',
    properties: Object.fromEntries(
      fields.map(({ name, description, type }) => {
        const { description: ofType, ...schema }: { description?: string } = jsonSchemaOf(type, nest)
        return [name, { description: description ?? ofType, ...schema }]
      }),
    ),
    required: fields.filter(isRequiredInputField).map(({ name }) => name),
    additionalProperties: false,
    ...(type.isOneOf && { minProperties: 1, maxProperties: 1 }),
  }
}
