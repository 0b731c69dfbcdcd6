import { setTimeout } from 'node:timers/promises'
import type { FastifyPluginAsync } from 'fastify'
import type { App } from '../services/app.js'

const PATIENCE = 2000

export const healthRoutes =
  (app: App): FastifyPluginAsync =>
  async (http) => {
    // One question at a time, however many ask: these routes need no token.
    let asking: Promise<boolean> | undefined
    const reachesDatabase = () => {
      asking ??= app.db
        .query('select 1')
        .then(
          () => true,
          () => false,
        )
        .finally(() => (asking = undefined))
      return Promise.race([asking, setTimeout(PATIENCE, false, { ref: false })])
    }

    http.get('/healthz', async () => ({ status: 'ok' }))

    http.get('/readyz', async (_request, reply) => {
      const unready = (reason: string) => reply.code(503).send({ status: 'unavailable', reason })
      if (!(await reachesDatabase())) return unready('The server cannot reach its database.')
      if (!app.engine.ready) return unready('The server is not firing: it is stopping, or has yet to renew its lease.')
      return { status: 'ok' }
    })
  }
