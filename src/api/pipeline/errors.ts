// The one place where a failure becomes what a client reads, over HTTP and on the socket.
import {
  GraphQLError,
  type GraphQLFormattedError,
  Kind,
  type OperationDefinitionNode,
  OperationTypeNode,
} from 'graphql'
import type { Logger } from 'pino'
import { isDatabaseAway, isOutOfSpace } from '../../db/errors.js'
import { CursorExpired } from '../../events/cursors.js'
import { EventsTooNew } from '../../events/batch-format.js'
import { asGraphQLError } from '../refusals.js'

/** How many faults of one document, or of its variables, are told. */
export const MOST_ERRORS = 20

export const noSuchOperation = () =>
  new GraphQLError('Set "operationName" to the name of one of the operations in the document.', {
    extensions: { code: 'OPERATION_RESOLUTION_FAILURE' },
  })

/** The request was refused before anything was executed. */
export class RequestErrors extends Error {
  constructor(
    readonly code: string,
    readonly errors: readonly GraphQLError[],
  ) {
    super(code)
  }
}

// graphql-js quotes the value that it refuses, and a value may be a secret or hold one.
const ECHOES = [
  /^((?:\w+|Enum "\w+") cannot represent[^:]*): .*/s,
  /^(Expected value of type "[^"]*"), found (?!null\.).*/s,
  /^(Argument "[^"]*"(?: of type "[^"]*")? has (?:an )?invalid value).*/s,
  /^(Syntax Error: .*?(?:found|Unexpected) (?:Block)?String) ".*/s,
]

function withoutValues(message: string): string {
  const echo = ECHOES.find((pattern) => pattern.test(message))
  return echo ? message.replace(echo, '$1.') : message
}

/** What was thrown, without the layers that execution wraps around it. */
export function causeOf(error: unknown): unknown {
  const { originalError } = error as Partial<GraphQLError>
  return originalError ? causeOf(originalError) : error
}

/** Only what was written for the caller gets through. The rest is logged, and told as a code. */
export function describeFailure(thrown: unknown, log: Logger): GraphQLFormattedError {
  const cause = asGraphQLError(thrown)
  if (cause instanceof CursorExpired) return { message: cause.message, extensions: { code: 'CURSOR_EXPIRED' } }
  if (cause instanceof EventsTooNew) return { message: cause.message, extensions: { code: 'INTERNAL_SERVER_ERROR' } }
  if (cause instanceof GraphQLError && cause.extensions.code) {
    return { message: cause.message, extensions: cause.extensions }
  }
  if (isDatabaseAway(cause)) {
    const message = isOutOfSpace(cause)
      ? "The database's disk is full. Have space freed on it, and try again."
      : 'The server cannot reach its database. Try again shortly, and check first whether a change took effect.'
    return { message, extensions: { code: 'DATABASE_UNAVAILABLE' } }
  }
  log.error({ err: cause }, 'A request failed')
  return {
    message: "The server failed to answer. The server's log has the cause.",
    extensions: { code: 'INTERNAL_SERVER_ERROR' },
  }
}

function formatFieldError(error: GraphQLError, log: Logger): GraphQLFormattedError {
  const { locations, path } = error
  const cause = causeOf(error)
  // A variable can still put a null into an argument that takes none, and only execution finds that.
  const isBadArgument = (cause === error || cause instanceof GraphQLError) && error.message.startsWith('Argument "')
  const described = isBadArgument
    ? { message: withoutValues(error.message), extensions: { code: 'BAD_USER_INPUT' } }
    : describeFailure(cause, log)
  return { ...described, locations, path }
}

/** Names the place in the variable, and not the value that graphql-js quotes before it. */
function formatVariableError(error: GraphQLError, name: string): GraphQLFormattedError {
  const { message, locations, originalError } = error
  const hasValue = message.includes(' got invalid value ')
  const problem = hasValue ? originalError!.message : 'A value is required.'
  const place = hasValue && / at "([\w.[\]]+)"; $/.exec(message.slice(0, -problem.length))?.[1]
  const field = (place || name).match(/\w+/g)!
  return {
    message: `Variable "$${field.join('.')}": ${withoutValues(problem)}`,
    locations,
    extensions: { code: 'BAD_USER_INPUT', field },
  }
}

/** One error of a result. `code` is for one that refuses the request and has none of its own. */
export function formatError(error: unknown, log: Logger, code?: string): GraphQLFormattedError {
  if (!(error instanceof GraphQLError)) return describeFailure(error, log)
  const { message, locations, nodes, path } = error
  if (
    nodes?.[0]?.kind === Kind.VARIABLE_DEFINITION &&
    /^Variable "\S+" (got invalid|of required|of non-null)/.test(message)
  ) {
    return formatVariableError(error, nodes[0].variable.name.value)
  }
  code = message.startsWith('Too many errors')
    ? 'BAD_USER_INPUT'
    : ((error.extensions.code as string | undefined) ?? code)
  if (path || !code) return formatFieldError(error, log)
  return { message: withoutValues(message), locations, extensions: { code } }
}

/** The whole answer of an operation that has passed its allowance. */
export function answerPastLimit(refusal: Error, operation: OperationDefinitionNode, log: Logger) {
  const error = describeFailure(refusal, log)
  const warning =
    operation.operation === OperationTypeNode.MUTATION ? ' A change may have taken effect: check first.' : ''
  return { errors: [{ ...error, message: error.message + warning }], data: null }
}

/** For whatever ends an operation as a whole. */
export function formatFailure(failure: unknown, log: Logger): GraphQLFormattedError[] {
  if (!(failure instanceof RequestErrors)) return [describeFailure(causeOf(failure), log)]
  return failure.errors.map((error) => formatError(error, log, failure.code))
}
