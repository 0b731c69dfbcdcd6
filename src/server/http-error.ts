import type { FastifyError, FastifyReply } from 'fastify'
import type { GraphQLFormattedError } from 'graphql'
import type { Logger } from 'pino'
import { describeFailure } from '../api/pipeline/errors.js'
import { TOO_MANY_BYTES } from '../api/pipeline/limits.js'

export class HttpError extends Error {
  constructor(
    readonly statusCode: number,
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

const STATUSES: Record<string, number> = {
  BAD_USER_INPUT: 400,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  QUOTA_EXCEEDED: 429,
  DATABASE_UNAVAILABLE: 503,
  JWKS_UNAVAILABLE: 503,
}

function describe(error: unknown, log: Logger): [status: number, GraphQLFormattedError] {
  const { statusCode, code, message } = error as FastifyError
  if (error instanceof HttpError) return [error.statusCode, { message, extensions: { code } }]
  if (statusCode === 413) return [413, { message: TOO_MANY_BYTES, extensions: { code: 'TOO_LARGE' } }]
  if (statusCode && statusCode < 500) {
    const cure = statusCode === 415 ? 'Send JSON, with "Content-Type: application/json".' : message
    return [statusCode, { message: cure, extensions: { code: 'BAD_REQUEST' } }]
  }
  const described = describeFailure(error, log)
  return [STATUSES[String(described.extensions?.code)] ?? 500, described]
}

/** Every route fails in GraphQL's shape, so that a client needs one way to read errors. */
export function answerFailure(error: unknown, reply: FastifyReply, log: Logger): FastifyReply {
  const [status, described] = describe(error, log)
  if (status === 401) reply.header('www-authenticate', 'Bearer')
  // Left open, Node reads the rest of the body away, and the client gets this answer in place of a reset.
  if (status === 413) reply.removeHeader('connection')
  return reply.code(status).send({ errors: [described] })
}
