// Prints the served schema, for schema/schema.graphql.
import { lexicographicSortSchema, printSchema } from 'graphql'
import { buildApiSchema } from './schema.js'

console.log(printSchema(lexicographicSortSchema(buildApiSchema())))
