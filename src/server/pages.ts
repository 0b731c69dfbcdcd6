import { existsSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import helmet from '@fastify/helmet'
// Pinned exactly: from 10.1.4 it needs Node 22.
import staticFiles from '@fastify/static'
import type { FastifyPluginAsync, FastifyRequest } from 'fastify'
import { builtFile } from '../model/built-file.js'
import type { GraphQLHandler } from './graphql-handler.js'
import type { SignedIn } from './sign-in.js'

const DIST = builtFile('.')
const DASHBOARD = join(DIST, 'dashboard')
const PLAYGROUND = join(DIST, 'playground')

const isNavigation = ({ headers }: FastifyRequest) => headers.accept?.startsWith('text/html') === true

// Vite names each asset by its contents.
const cacheControlOf = (path: string) =>
  dirname(path).endsWith(`${sep}assets`) ? 'public, max-age=31536000, immutable' : 'no-cache'

/** What browsers load: the dashboard, and the playground, which shares its path with GET operations. */
export const pageRoutes =
  (graphql: SignedIn & { handler: GraphQLHandler }): FastifyPluginAsync =>
  async (http) => {
    await http.register(helmet, {
      contentSecurityPolicy: {
        useDefaults: false,
        directives: {
          defaultSrc: ["'self'"],
          styleSrc: ["'self'", "'unsafe-inline'"],
          imgSrc: ["'self'", 'data:'],
          fontSrc: ["'self'", 'data:'],
          workerSrc: ["'self'", 'blob:'],
          objectSrc: ["'none'"],
          baseUri: ["'none'"],
          formAction: ["'self'"],
          frameAncestors: ["'none'"],
        },
      },
      // Whether a host is HTTPS only is for the proxy that ends TLS to say.
      strictTransportSecurity: false,
    })
    await http.register(staticFiles, {
      root: DIST,
      serve: false,
      cacheControl: false,
      setHeaders: (reply, path) => void reply.header('cache-control', cacheControlOf(path)),
    })

    http.get('/graphql', {
      onRequest: [
        async (request, reply) => {
          reply.header('vary', [reply.getHeader('vary'), 'Accept'].filter(Boolean).join(', '))
          if (isNavigation(request)) return reply.sendFile('index.html', PLAYGROUND)
        },
        graphql.onRequest,
      ],
      handler: graphql.handler,
    })

    type Wildcard = { Params: { '*': string } }
    http.get<Wildcard>('/playground/*', ({ params }, reply) => reply.sendFile(params['*'], PLAYGROUND))

    http.get<Wildcard>('/*', (request, reply) => {
      const path = request.params['*']
      // The dashboard's own routes are all one page.
      const isPage = path === '' || (isNavigation(request) && !existsSync(join(DASHBOARD, join('/', path))))
      if (isPage && !existsSync(DASHBOARD)) return reply.redirect('/graphql')
      return reply.sendFile(isPage ? 'index.html' : path, DASHBOARD)
    })
  }
