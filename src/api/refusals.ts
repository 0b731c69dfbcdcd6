// The one place where a Refusal becomes part of an answer. No resolver has its own try and catch.
import {
  getNullableType,
  GraphQLBoolean,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLObjectType,
  type GraphQLSchema,
  isListType,
  isNonNullType,
  isObjectType,
} from 'graphql'
import { JwksUnavailable } from '../access/jwt.js'
import { Refusal } from '../model/refusal.js'

type Resolver = GraphQLFieldResolver<unknown, unknown>

/** What was written for the caller, as a GraphQL error. A refusal's names the argument. Any other is returned as it is. */
export function asGraphQLError(error: unknown): unknown {
  if (error instanceof JwksUnavailable) return new GraphQLError(error.message, { extensions: { code: error.code } })
  if (!(error instanceof Refusal)) return error
  const { code, field, message } = error
  return new GraphQLError(field.length > 0 ? `${field.join('.')}: ${message}` : message, {
    extensions: { code: code === 'INVALID' ? 'BAD_USER_INPUT' : code, ...(field.length > 0 && { field }) },
  })
}

/** What a payload's non-null fields say when nothing was done: an empty list, false or 0. */
function emptyPayload(type: GraphQLObjectType): object {
  const empty = Object.values(type.getFields()).flatMap(({ name, type }) => {
    if (!isNonNullType(type)) return []
    return [[name, isListType(type.ofType) ? [] : type.ofType === GraphQLBoolean ? false : 0] as const]
  })
  return Object.fromEntries(empty)
}

function returningUserErrors(resolve: Resolver, payload: GraphQLObjectType): Resolver {
  const empty = emptyPayload(payload)
  return async (root, args, context, info) => {
    try {
      return { ...empty, ...((await resolve(root, args, context, info)) as object) }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      const { code, field, message } = error
      return { ...empty, userErrors: [{ code, field: field.length > 0 ? field : null, message }] }
    }
  }
}

/** Has every root field that returns a payload answer a refusal in its `userErrors`. */
export function answerRefusals(schema: GraphQLSchema): void {
  for (const root of [schema.getQueryType()!, schema.getMutationType()!]) {
    for (const field of Object.values(root.getFields())) {
      const type = getNullableType(field.type)
      if (isObjectType(type) && 'userErrors' in type.getFields()) {
        field.resolve = returningUserErrors(field.resolve!, type)
      }
    }
  }
}
