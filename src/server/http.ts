import type { ApolloServerPlugin } from '@apollo/server'
import cors from '@fastify/cors'
import { fastify } from 'fastify'
import { createApolloServer } from '../api/pipeline/apollo.js'
import { Pipeline } from '../api/pipeline/pipeline.js'
import { Sockets } from '../api/pipeline/sockets.js'
import { buildApiSchema } from '../api/schema.js'
import { parseMarkingLongNumbers } from '../model/json-text.js'
import { LIMITS } from '../model/limits.js'
import type { App } from '../services/app.js'
import { Authenticator } from '../services/tokens/authenticate.js'
import { cloudEventsRoute } from './cloud-events.js'
import { graphqlHandler } from './graphql-handler.js'
import { healthRoutes } from './health.js'
import { answerFailure, HttpError } from './http-error.js'
import { readJson } from './json-body.js'
import { mcpRoute } from './mcp-route.js'
import { metricsRoute } from './metrics.js'
import { pageRoutes } from './pages.js'
import type { Settings } from './settings.js'
import { requireCaller } from './sign-in.js'
import { upgradeHandler, UpgradesToSocketsOnly } from './upgrade.js'

const REQUEST_TIMEOUT = 300_000
const LAST_ANSWERS = 3000

/** Every route and the socket, on one server that does not listen yet. */
export async function createHttpServer(app: App, settings: Settings, apolloPlugins?: ApolloServerPlugin[]) {
  const pipeline = new Pipeline(app, buildApiSchema())
  const authenticator = new Authenticator(app, settings)
  const apollo = createApolloServer(pipeline, apolloPlugins)
  await apollo.start()
  const sockets = new Sockets(pipeline, authenticator)
  const stopping = new AbortController()
  const signedIn = { onRequest: requireCaller(authenticator) }
  const graphql = { ...signedIn, handler: graphqlHandler(apollo, pipeline, stopping.signal) }

  const http = fastify({
    bodyLimit: LIMITS.requestBytes,
    requestTimeout: REQUEST_TIMEOUT,
    http: { IncomingMessage: UpgradesToSocketsOnly },
  })
  http.decorateRequest('caller')
  http.setErrorHandler((error, _request, reply) => answerFailure(error, reply, app.log))
  http.setNotFoundHandler(() => {
    throw new HttpError(404, 'NOT_FOUND', 'Nothing is served at this path with this method. The API is at /graphql.')
  })
  http.removeAllContentTypeParsers()
  http.addContentTypeParser('application/json', { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) =>
    readJson(body, parseMarkingLongNumbers),
  )
  const { corsOrigins } = settings
  if (corsOrigins.length > 0) {
    await http.register(cors, {
      origin: corsOrigins.includes('*') ? '*' : corsOrigins,
      methods: 'GET,POST',
      maxAge: 3600,
    })
  }

  http.post('/graphql', graphql)
  await http.register(pageRoutes(graphql))
  await http.register(cloudEventsRoute(app, signedIn))
  await http.register(mcpRoute(pipeline, signedIn, corsOrigins))
  await http.register(healthRoutes(app))
  await http.register(metricsRoute(app, sockets, signedIn))
  http.server.on('upgrade', upgradeHandler(sockets, corsOrigins))
  await http.ready()

  return {
    server: http.server,
    /** Answers the long polls, now and from now on. */
    endWaits: () => stopping.abort(),
    async close(): Promise<void> {
      const drained = new Promise((resolve) => http.server.close(resolve))
      const idleCheck = setInterval(() => http.server.closeIdleConnections(), 20)
      const impatience = setTimeout(() => http.server.closeAllConnections(), LAST_ANSWERS)
      await Promise.all([sockets.close(), drained])
      clearInterval(idleCheck)
      clearTimeout(impatience)
      await http.close()
      await apollo.stop()
    },
  }
}
