import type { FastifyPluginAsync, FastifyRequest } from 'fastify'
import type { Pipeline } from '../api/pipeline/pipeline.js'
import type { httpHandler } from '../mcp/http-handler.js'
import { HttpError } from './http-error.js'
import type { SignedIn } from './sign-in.js'

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']

/** The protocol asks for this against DNS rebinding, so an origin that merely equals the Host header is not enough. */
function checkOrigin({ headers: { origin } }: FastifyRequest, corsOrigins: string[]): void {
  if (origin === undefined || corsOrigins.includes(origin) || corsOrigins.includes('*')) return
  if (LOOPBACK.includes(URL.parse(origin)?.hostname ?? '')) return
  throw new HttpError(403, 'FORBIDDEN', 'This origin may not call /mcp. Add it to PUNCTUAL_CORS_ORIGINS.')
}

export const mcpRoute =
  (pipeline: Pipeline, signedIn: SignedIn, corsOrigins: string[]): FastifyPluginAsync =>
  async (http) => {
    let loading: Promise<ReturnType<typeof httpHandler>> | undefined

    http.route({
      method: ['POST', 'GET', 'DELETE'],
      url: '/mcp',
      onRequest: [async (request) => checkOrigin(request, corsOrigins), signedIn.onRequest],
      async handler({ method, headers, caller, body }, reply) {
        // On first use, so that a start does not pay for the SDK.
        const handle = await (loading ??= import('../mcp/http-handler.js').then((mcp) => mcp.httpHandler(pipeline)))
        const request = new Request('http://localhost/mcp', { method, headers: headers as Record<string, string> })
        return reply.header('cache-control', 'no-store').send(await handle(request, caller, body))
      },
    })
  }
