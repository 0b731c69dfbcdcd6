import { GraphQLError } from 'graphql'
import { LIMITS } from '../../model/limits.js'

/** What keeps reading and planning one request quick. docs/limits.md explains them. */
export const OPERATION_LIMITS = {
  cost: 250_000,
  tokens: 100_000,
  definitions: 200,
  selections: 5000,
  repeats: 100,
  // Room for the deepest document, inside the inputs that carry it.
  nesting: 2 * LIMITS.documentDepth,
} as const

export const pastLimit = (message: string) => new GraphQLError(message, { extensions: { code: 'TOO_LARGE' } })

export const TOO_MANY_BYTES = `The request is larger than the limit of ${LIMITS.requestBytes / 2 ** 20} MiB. Send it in parts.`
export const TOO_DEEP = `The request is nested deeper than the limit of ${OPERATION_LIMITS.nesting} levels. Flatten it.`
