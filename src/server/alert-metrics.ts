import { Counter, Gauge, type Registry } from 'prom-client'
import { isDatabaseAway } from '../db/errors.js'
import { AlertKind } from '../model/enums.js'
import { readAlertStatistics } from '../services/alerts/statistics.js'
import type { App } from '../services/app.js'

const LAST_SUCCESS = 'punctual_last_success_timestamp_seconds'

/** Registers them, and returns what measures them for a scrape. */
export function alertMetrics(app: App, registry: Registry): (isDatabaseUp: boolean) => Promise<void> {
  const registers = [registry]
  const open = new Gauge({
    name: 'punctual_alerts_open',
    help: 'Alerts that have not resolved, on all servers.',
    labelNames: ['kind'],
    registers,
  })
  const waiting = new Gauge({
    name: 'punctual_alert_deliveries_waiting',
    help: 'Messages of alerts that their endpoints have yet to take, on all servers.',
    registers,
  })
  const undelivered = new Counter({
    name: 'punctual_alerts_undelivered_total',
    help: 'Messages of alerts and notify rules that this server gave up on.',
    registers,
  })
  app.engine.on('undelivered', () => undelivered.inc())
  const lastSuccess = new Gauge({
    name: LAST_SUCCESS,
    help: 'When an activity that has succeedWithin last succeeded.',
    labelNames: ['activity_id', 'key', 'node'],
    registers: [],
  })

  const passOver = (error: unknown) => {
    if (!isDatabaseAway(error)) throw error
  }

  return async (isDatabaseUp) => {
    const found = isDatabaseUp ? await readAlertStatistics(app).catch(passOver) : undefined
    for (const kind of Object.values(AlertKind)) open.set({ kind }, found ? (found.open?.[kind] ?? 0) : NaN)
    waiting.set(found?.waitingDeliveries ?? NaN)
    lastSuccess.reset()
    for (const { id, key, nodePath, at } of found?.successes ?? [])
      lastSuccess.set({ activity_id: id, key: key ?? '', node: nodePath }, at / 1000)
    // It is declared only while it has a series, as all the others always have.
    if (found?.successes.length) registry.registerMetric(lastSuccess)
    else registry.removeSingleMetric(LAST_SUCCESS)
  }
}
