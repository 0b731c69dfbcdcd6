import { setMaxListeners } from 'node:events'
import type { ApolloServer } from '@apollo/server'
import { fastifyApolloHandler } from '@as-integrations/fastify'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { HttpContext } from '../api/pipeline/apollo.js'

export type GraphQLHandler = (request: FastifyRequest, reply: FastifyReply) => Promise<unknown>

export function graphqlHandler(apollo: ApolloServer<HttpContext>, stopping: AbortSignal): GraphQLHandler {
  setMaxListeners(0, stopping)

  function untilGone(reply: FastifyReply): AbortSignal {
    if (stopping.aborted || reply.raw.destroyed) return AbortSignal.abort()
    const gone = new AbortController()
    stopping.addEventListener('abort', () => gone.abort(), { signal: gone.signal })
    reply.raw.once('close', () => gone.abort())
    return gone.signal
  }

  return fastifyApolloHandler(apollo, {
    context: async (request, reply) => {
      reply.header('cache-control', 'no-store').header('x-content-type-options', 'nosniff')
      return { caller: request.caller, signal: () => untilGone(reply) }
    },
  }) as GraphQLHandler
}
