import type { FastifyPluginAsync } from 'fastify'
import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import type { Sockets } from '../api/pipeline/sockets.js'
import { isDatabaseAway } from '../db/database.js'
import { ACTIVE_STATUSES, RunStatus } from '../model/enums.js'
import { forbidden } from '../model/refusal.js'
import type { App } from '../services/app.js'
import { ZONE_DATA_VERSION } from '../time/zone-data.js'
import { alertMetrics } from './alert-metrics.js'
import type { SignedIn } from './sign-in.js'

const LATENESS_BUCKETS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5, 30, 300]
const OBSERVE_AFTER = 1000

export const metricsRoute =
  (app: App, sockets: Sockets, signedIn: SignedIn): FastifyPluginAsync =>
  async (http) => {
    const registry = new Registry()
    const named = (name: string, help: string) => ({ name: `punctual_${name}`, help, registers: [registry] })

    const lateness = new Histogram({
      ...named('lateness_seconds', 'How long after it was due a run started on this server.'),
      buckets: LATENESS_BUCKETS,
    })
    // Observed a moment later, so that measuring a burst does not make it late.
    const unobserved: number[] = []
    const observe = () => unobserved.splice(0).forEach((milliseconds) => lateness.observe(milliseconds / 1000))
    app.engine.on('started', (milliseconds) => {
      if (unobserved.push(milliseconds) === 1) setTimeout(observe, OBSERVE_AFTER).unref()
    })

    // Tallied apart from the counter, which would hash its labels for each run of a burst.
    const ended = new Map<string, number>()
    app.engine.on('ended', ({ status }) => ended.set(status, (ended.get(status) ?? 0) + 1))
    const outcomes = new Counter({ ...named('runs_total', 'Runs that this server ended.'), labelNames: ['status'] })
    // Prometheus sees no increase in a series that appears with its first count.
    for (const status of Object.values(RunStatus)) if (!ACTIVE_STATUSES.includes(status)) outcomes.inc({ status }, 0)

    new Gauge({
      ...named('zone_data_info', "The release of IANA's time zone database that this server has."),
      labelNames: ['version'],
    }).set({ version: ZONE_DATA_VERSION }, 1)

    const databaseUp = new Gauge(named('database_up', 'Whether the database answered this scrape.'))
    const depth = new Gauge(named('queue_depth', 'Runs that wait to start, on all servers.'))
    const age = new Gauge(named('queue_oldest_age_seconds', 'How long the oldest of them has waited.'))
    const subscribers = new Gauge(named('subscribers', 'Subscriptions that this server serves.'))
    const openSockets = new Gauge(named('sockets', 'Open WebSockets on this server.'))
    const memory = new Gauge(named('resident_memory_bytes', "This server's resident memory."))
    const pool = new Gauge({
      ...named('database_connections', 'Connections that are used or free, and requests that are waiting for one.'),
      labelNames: ['state'],
    })

    const measureAlerts = alertMetrics(app, registry)

    async function measure(): Promise<void> {
      for (const [state, count] of Object.entries(app.db.poolStats())) pool.set({ state }, count)
      for (const [status, count] of ended) outcomes.inc({ status }, count)
      ended.clear()
      subscribers.set(app.reader.subscribers)
      openSockets.set(sockets.count)
      memory.set(process.memoryUsage.rss())
      const queue = await app.engine.queueStats().catch((error: unknown) => {
        if (!isDatabaseAway(error)) throw error
      })
      databaseUp.set(queue ? 1 : 0)
      depth.set(queue?.depth ?? NaN)
      age.set(queue ? queue.oldestAge / 1000 : NaN)
      await measureAlerts(Boolean(queue))
    }

    http.get('/metrics', signedIn, async ({ caller }, reply) => {
      if (!caller.isAdmin) throw forbidden([], "The metrics take an admin's token. A read-only one is enough.")
      await measure()
      observe()
      return reply.type(registry.contentType).send(await registry.metrics())
    })
  }
