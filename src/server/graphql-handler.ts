import { setMaxListeners } from 'node:events'
import type { ApolloServer } from '@apollo/server'
import { fastifyApolloHandler } from '@as-integrations/fastify'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { type Context, createContext } from '../api/context.js'
import { headOfRefusal } from '../api/pipeline/apollo.js'
import { formatFailure } from '../api/pipeline/errors.js'
import type { Pipeline } from '../api/pipeline/pipeline.js'
import { checkNesting } from './json-body.js'

export type GraphQLHandler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>

type Parameters = { query?: unknown; variables?: unknown } | null | undefined

export function graphqlHandler(
  apollo: ApolloServer<Context>,
  pipeline: Pipeline,
  stopping: AbortSignal,
): GraphQLHandler {
  setMaxListeners(0, stopping)

  function untilGone(reply: FastifyReply): AbortSignal {
    if (stopping.aborted || reply.raw.destroyed) return AbortSignal.abort()
    const gone = new AbortController()
    stopping.addEventListener('abort', () => gone.abort(), { signal: gone.signal })
    reply.raw.once('close', () => gone.abort())
    return gone.signal
  }

  const handOver = fastifyApolloHandler(apollo, {
    context: async (request, reply) => createContext(pipeline.app, request.caller, () => untilGone(reply)),
  }) as GraphQLHandler

  return async (request, reply) => {
    reply.header('cache-control', 'no-store').header('x-content-type-options', 'nosniff')
    const { query, variables } = ((request.method === 'POST' ? request.body : request.query) as Parameters) ?? {}
    if (typeof variables === 'string') checkNesting(Buffer.from(variables))
    try {
      // No hook of Apollo's can refuse a document before it is parsed and validated.
      if (typeof query === 'string' && query !== '') pipeline.screen(query)
    } catch (failure) {
      const { status, contentType } = headOfRefusal(request.headers.accept)
      const errors = formatFailure(failure, pipeline.app.log)
      return reply.code(status).type(contentType).send(JSON.stringify({ errors }))
    }
    return handOver(request, reply)
  }
}
