import type { FastifyPluginAsync } from 'fastify'
import type { App } from '../services/app.js'
import { publishEvent } from '../services/trigger-events/publish.js'
import { readCloudEvent } from './read-cloud-event.js'
import type { SignedIn } from './sign-in.js'

export const cloudEventsRoute =
  (app: App, signedIn: SignedIn): FastifyPluginAsync =>
  async (http) => {
    http.removeAllContentTypeParsers()
    http.addContentTypeParser('*', { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) => body)

    http.post<{ Params: { code: string }; Body?: Buffer }>(
      '/projects/:code/events',
      signedIn,
      async (request, reply) => {
        const event = readCloudEvent(request.headers, request.body ?? Buffer.alloc(0))
        const input = { projectCode: request.params.code, ...event }
        const { triggerEvent, deduplicated } = await publishEvent(app, request.caller, { input })
        return reply.code(deduplicated ? 200 : 202).send({ id: triggerEvent.id, deduplicated })
      },
    )
  }
