import type { Clock } from '../../db/clock/clock.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { Outcome } from '../../model/outcome.js'
import { quoted } from '../../model/text.js'
import type { Attempt } from '../contract.js'
import { failure } from '../failure.js'
import { Connections } from './connections.js'
import { Exchange } from './exchange.js'
import { readProxies } from './proxies.js'
import { Resolver } from './resolver.js'
import { type SignedRequest, signRequest } from './signed-request.js'
import type { OutboundTarget } from './target.js'

/** A signature's timestamp counts seconds, so it is as good as new for this long. */
const FRESH_FOR = 1000

/** Sends outbound attempts. */
export class Sender {
  private readonly resolver = new Resolver()
  private readonly proxyFor = readProxies(process.env)
  private readonly trusted = new Connections(true, this.resolver, this.proxyFor)
  private readonly untrusted = new Connections(false, this.resolver, this.proxyFor)

  constructor(
    private readonly configCache: ConfigCache,
    private readonly clock: Clock,
  ) {}

  /** Calls `settle` as the response ends, so that the next request can have the connection before it goes idle. */
  send(attempt: Attempt, target: OutboundTarget, settle: (outcome: Outcome) => void): void {
    const request = this.requestOf(attempt, target)
    if (!request) {
      const message = `The endpoint ${quoted(target.endpoint!)} was disabled after this run was fired.`
      return settle(failure('INVALID_TARGET', message, false))
    }
    const exchange = new Exchange(request.trusted ? this.trusted : this.untrusted, request, this.clock, settle)
    attempt.onAbort(() => exchange.abort())
    if (attempt.isLast) exchange.sendAtMostOnce()
    else exchange.send()
  }

  async close(): Promise<void> {
    await Promise.all([this.trusted.close(), this.untrusted.close()])
    this.resolver.close()
  }

  private requestOf(attempt: Attempt, target: OutboundTarget): SignedRequest | null {
    const { configCache } = this
    const prepared = attempt.prepared as SignedRequest | null
    const now = this.clock.now()
    const isFresh = prepared?.configVersion === configCache.version && Math.abs(now - prepared.signedAt) < FRESH_FOR
    return isFresh ? prepared : signRequest(configCache, attempt, target, now)
  }
}
