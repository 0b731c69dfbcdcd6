// The service that sends alerts to their endpoints. A delivery is claimed in one commit and removed in another, so each
// is sent at least once, whichever server dies. They take no slot, so a flood of them makes no run late.
import { rateOf } from '../../catalog/endpoints.js'
import { AlertDelivery } from '../../db/entities/alerts.js'
import type { EndpointMessage } from '../../model/endpoint-message.js'
import type { EndpointFormat } from '../../model/enums.js'
import type { Sent } from '../../targets/contract.js'
import { DAY } from '../../time/civil.js'
import { lockLimiters, withinRate } from '../queue/rate-limit.js'
import { backoffAfter, type Retries, RETRY_DEFAULTS } from '../runs/retries.js'
import type { Runtime } from '../runtime.js'
import { transact } from '../unit-of-work/transact.js'
import { alertMessage } from './alert-message.js'
import { type Claimant, type Claimed, claimDeliveries, waitingEndpoints } from './claim-deliveries.js'
import { tellOfUndelivered } from './undelivered.js'

const RETRIES: Retries = { ...RETRY_DEFAULTS, maximumAttempts: Infinity, maximumInterval: 5 * 60_000 }
const RETRIED_FOR = DAY
const WILL_RETRY = 'Sending an alert failed, and will be retried for a day'
/** For each server and endpoint. A channel reads best in order, and mail servers allow few connections. */
const AT_ONCE: Record<EndpointFormat, number> = { STANDARD: 32, PAGERDUTY: 8, EMAIL: 4, SLACK: 1 }

interface Sending {
  claimed: Claimed
  message: EndpointMessage
  abort: AbortController
  result?: Sent
}

export class Deliverer {
  /** From their claim until their result is written. */
  private readonly held = new Set<Sending>()

  constructor(
    private readonly runtime: Runtime,
    private readonly host: { isLeased(): boolean; wake(): void },
  ) {}

  get inFlight(): number {
    return [...this.held].filter(({ result }) => !result).length
  }

  async step(): Promise<number | null> {
    const { db, clock, configCache, serverId } = this.runtime
    await this.writeResults()
    if (!this.host.isLeased()) return null
    const claimant = { serverId, now: clock.now(), holds: [...this.held].map(({ claimed }) => claimed.position) }
    const waiting = await db.transaction((tx) => waitingEndpoints(tx, claimant))
    const isReady = ({ readyAt }: (typeof waiting)[number]) => readyAt !== null && readyAt <= claimant.now
    // An endpoint that this server has not heard of yet must not be taken for a deleted one.
    if (waiting.some(isReady)) await configCache.refresh(db)
    let next = Infinity
    for (const each of waiting)
      next = Math.min(next, (isReady(each) ? await this.sendTo(each.code, claimant) : each.readyAt) ?? Infinity)
    return next === Infinity ? null : next
  }

  /** Whoever finds this server's lease gone sends them again. */
  abortAll(): void {
    for (const sending of this.held) {
      if (sending.result) continue
      this.held.delete(sending)
      sending.abort.abort()
    }
  }

  async writeResults(): Promise<void> {
    const done = [...this.held].filter(({ result }) => result)
    if (done.length === 0) return
    const { log } = this.runtime
    await transact(this.runtime, {}, async (uow) => {
      const { em } = uow.tx
      const delivered = done.filter(({ result }) => result!.kind === 'succeeded')
      if (delivered.length > 0)
        await em.nativeDelete(AlertDelivery, { position: delivered.map(({ claimed }) => claimed.position) })
      for (const { claimed, message, result } of done) {
        if (result?.kind !== 'failed') continue
        const { position, attempt, endpoint, runId } = claimed
        const backoff = uow.now - message.at < RETRIED_FOR ? backoffAfter(RETRIES, attempt, result) : null
        if (backoff !== null) {
          const later = { serverId: null, triedAt: uow.now, readyAt: uow.now + backoff }
          await em.nativeUpdate(AlertDelivery, { position, attempt }, later)
          if (attempt === 1) uow.afterCommit(() => log.warn({ endpoint, reason: result.error.message }, WILL_RETRY))
        } else if ((await em.nativeDelete(AlertDelivery, { position, attempt })) > 0) {
          tellOfUndelivered(uow, endpoint, message.title, result.error.message, runId)
        }
      }
    })
    for (const sending of done) this.held.delete(sending)
  }

  /** Returns when the endpoint's rate lets more through, if that is what holds them back. */
  private async sendTo(code: string, claimant: Claimant): Promise<number | null> {
    const { db, configCache } = this.runtime
    const busy = [...this.held].filter(({ claimed }) => claimed.endpoint === code).length
    const free = AT_ONCE[configCache.endpoints.get(code)?.format ?? 'STANDARD'] - busy
    if (free <= 0) return null
    const { taken, nextAt } = await db.transaction(async (tx) => {
      if (rateOf(configCache.endpoints.get(code))) await lockLimiters(tx)
      return withinRate({ tx, configCache, now: claimant.now }, code, (room) =>
        claimDeliveries(tx, claimant, code, Math.min(free, room)),
      )
    })
    // If it was frozen meanwhile, another server may have sent these and what follows them.
    if (this.host.isLeased()) for (const claimed of taken) this.send(claimed)
    return nextAt
  }

  private send(claimed: Claimed): void {
    const { executor, settings } = this.runtime
    const message = alertMessage(claimed.type, claimed, claimed, settings.publicUrl)
    const sending: Sending = { claimed, message, abort: new AbortController() }
    this.held.add(sending)
    void executor.sendMessage(claimed.endpoint, message, sending.abort.signal).then((result) => {
      sending.result = result
      this.host.wake()
    })
  }
}
