// The one place where a failure becomes what a client reads, over HTTP and on the socket.
import { GraphQLError, type GraphQLFormattedError } from 'graphql'
import type { Logger } from 'pino'
import { isDatabaseAway, isOutOfSpace } from '../../db/errors.js'
import { CursorExpired } from '../../events/cursors.js'
import { asGraphQLError } from '../refusals.js'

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

export function withoutValues(message: string): string {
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

export function formatFieldError(error: GraphQLError, log: Logger): GraphQLFormattedError {
  const { locations, path } = error
  const cause = causeOf(error)
  // A variable can still put a null into an argument that takes none, and only execution finds that.
  const isBadArgument = (cause === error || cause instanceof GraphQLError) && error.message.startsWith('Argument "')
  const described = isBadArgument
    ? { message: withoutValues(error.message), extensions: { code: 'BAD_USER_INPUT' } }
    : describeFailure(cause, log)
  return { ...described, locations, path }
}

/** For whatever ends an operation as a whole. */
export function formatFailure(failure: unknown, log: Logger): GraphQLFormattedError[] {
  if (!(failure instanceof RequestErrors)) return [describeFailure(causeOf(failure), log)]
  return failure.errors.map(({ message, locations, extensions }) => ({
    message: withoutValues(message),
    locations,
    extensions: { code: failure.code, ...extensions },
  }))
}
