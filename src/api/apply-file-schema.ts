import {
  type GraphQLInputObjectType,
  type GraphQLInputType,
  type GraphQLSchema,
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

/** The JSON Schema of the file that `punctual apply` takes, for editors. */
export function applyFileSchema(schema: GraphQLSchema): object {
  const definitions: Record<string, object> = {}

  function schemaOf(type: GraphQLInputType): object {
    if (isNonNullType(type)) return schemaOf(type.ofType)
    if (isListType(type)) return { type: 'array', items: schemaOf(type.ofType) }
    if (isEnumType(type)) return { enum: type.getValues().map(({ name }) => name) }
    if (!isInputObjectType(type)) return SCALARS[type.name] ?? { type: 'string' }
    definitions[type.name] ??= objectOf(type)
    return { allOf: [{ $ref: `#/definitions/${type.name}` }] }
  }

  function objectOf(type: GraphQLInputObjectType): object {
    const fields = Object.values(type.getFields())
    return {
      description: type.description,
      type: 'object',
      properties: Object.fromEntries(
        fields.map(({ name, description, type }) => [name, { description, ...schemaOf(type) }]),
      ),
      required: fields.filter(isRequiredInputField).map(({ name }) => name),
      additionalProperties: false,
      ...(type.isOneOf && { minProperties: 1, maxProperties: 1 }),
    }
  }

  const activity = schemaOf(schema.getType('CreateScheduledActivityInput') as GraphQLInputObjectType)
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'The file of "punctual apply"',
    type: 'object',
    properties: {
      $schema: { type: 'string' },
      activities: { type: 'array', items: { ...activity, type: 'object', required: ['key'] } },
    },
    patternProperties: { '^x-': { description: 'Ignored: a place for YAML anchors.' } },
    required: ['activities'],
    additionalProperties: false,
    definitions,
  }
}
