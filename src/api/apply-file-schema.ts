import type { GraphQLInputObjectType, GraphQLSchema } from 'graphql'
import { objectSchemaOf } from './json-schema.js'

const CATALOG = ['nodes', 'calendars', 'endpoints', 'workflows']

/** The JSON Schema of the file that `punctual apply` takes, for editors. */
export function applyFileSchema(schema: GraphQLSchema): object {
  const definitions: Record<string, object> = {}

  function referTo(type: GraphQLInputObjectType): object {
    definitions[type.name] ??= objectSchemaOf(type, referTo)
    return { allOf: [{ $ref: `#/definitions/${type.name}` }] }
  }

  const input = schema.getType('ApplyScheduledActivitiesInput') as GraphQLInputObjectType
  const { properties } = objectSchemaOf(input, referTo) as { properties: Record<string, object> }
  const activity = referTo(schema.getType('CreateScheduledActivityInput') as GraphQLInputObjectType)
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'The file of "punctual apply"',
    type: 'object',
    properties: {
      $schema: { type: 'string' },
      ...Object.fromEntries(['set', ...CATALOG].map((name) => [name, properties[name]])),
      activities: { type: 'array', items: { ...activity, type: 'object', required: ['key'] } },
    },
    patternProperties: { '^x-': { description: 'Ignored: a place for YAML anchors.' } },
    anyOf: [...CATALOG, 'activities'].map((list) => ({ required: [list] })),
    additionalProperties: false,
    definitions,
  }
}
