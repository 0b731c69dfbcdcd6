import { once } from 'node:events'
import { SecretError } from '../../catalog/secrets.js'
import type { Endpoint } from '../../db/entities/config.js'
import type { User } from '../../db/entities/credentials.js'
import { retryWhileAway } from '../../events/retry.js'
import { ownerOf } from '../../model/definition.js'
import type { Outcome } from '../../model/outcome.js'
import { quoted } from '../../model/text.js'
import type { Attempt } from '../contract.js'
import { CANCELLED, failure } from '../failure.js'
import type { ExecutorParts } from '../kind.js'
import { Connections } from './connections.js'
import { Exchange } from './exchange.js'
import { sendMail } from './mailer.js'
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

  constructor(private readonly parts: ExecutorParts) {}

  /** Signs ahead of the instant `at`, unless that would take a read. */
  prepare(attempt: Attempt, target: OutboundTarget, at: number): SignedRequest | null {
    const user = this.signerOf(attempt, target)
    try {
      return user === undefined || this.mailboxOf(target)
        ? null
        : signRequest(this.parts.configCache, user, attempt, target, at)
    } catch (error) {
      // The attempt itself will fail of it.
      if (error instanceof SecretError) return null
      throw error
    }
  }

  /**
   * Calls `settle` as the response ends, so that the next request can have the connection before it goes idle.
   * Where the signer has to be read first, it returns the outcome instead.
   */
  send(attempt: Attempt, target: OutboundTarget, settle: (outcome: Outcome) => void): void | Promise<Outcome> {
    const { credentialCache, db } = this.parts
    const mailbox = this.mailboxOf(target)
    if (mailbox) return this.mail(mailbox, target, attempt.signal)
    const user = this.signerOf(attempt, target)
    if (user !== undefined) return this.sendAs(user, attempt, target, settle)
    // The attempt is not spent on a database that is away.
    return retryWhileAway(attempt.signal, () => credentialCache.users.find(db, ownerOf(attempt.definition))).then(
      (found) => new Promise<Outcome>((resolve) => this.sendAs(found!, attempt, target, resolve)),
      (error: unknown) => {
        if (!attempt.isAborted()) throw error
        return CANCELLED
      },
    )
  }

  /** A message that is no run's, to an endpoint that is enabled. */
  sendMessage(target: OutboundTarget, signal: AbortSignal): Promise<Outcome> {
    const { configCache, clock } = this.parts
    const mailbox = this.mailboxOf(target)
    if (mailbox) return this.mail(mailbox, target, signal)
    return new Promise((resolve) => {
      const exchange = new Exchange(
        this.trusted,
        signRequest(configCache, null, null, target, clock.now())!,
        clock,
        resolve,
      )
      signal.addEventListener('abort', () => exchange.abort())
      exchange.send()
    })
  }

  async close(): Promise<void> {
    await Promise.all([this.trusted.close(), this.untrusted.close()])
    this.resolver.close()
  }

  private mailboxOf({ endpoint: code }: OutboundTarget): Endpoint | null {
    const endpoint = code === undefined ? undefined : this.parts.configCache.endpoints.get(code)
    return endpoint?.format === 'EMAIL' && endpoint.enabled ? endpoint : null
  }

  private async mail({ code, url }: Endpoint, { message }: OutboundTarget, signal: AbortSignal): Promise<Outcome> {
    if (!message)
      return failure(
        'INVALID_TARGET',
        `The endpoint ${quoted(code)} became one for e-mail after this run was fired.`,
        false,
      )
    return Promise.race([sendMail(this.parts.mail, url, message), once(signal, 'abort').then(() => CANCELLED)])
  }

  /** Null where an endpoint signs, and undefined for a user that is not cached. */
  private signerOf({ definition }: Attempt, { endpoint }: OutboundTarget): User | null | undefined {
    return endpoint === undefined ? this.parts.credentialCache.users.cached(ownerOf(definition)) : null
  }

  private sendAs(user: User | null, attempt: Attempt, target: OutboundTarget, settle: (outcome: Outcome) => void) {
    const request = this.requestOf(user, attempt, target)
    if (!request) {
      const message = `The endpoint ${quoted(target.endpoint!)} was disabled or deleted after this run was fired.`
      return settle(failure('INVALID_TARGET', message, false))
    }
    const exchange = new Exchange(request.trusted ? this.trusted : this.untrusted, request, this.parts.clock, settle)
    attempt.onAbort(() => exchange.abort())
    if (attempt.isLast) exchange.sendAtMostOnce()
    else exchange.send()
  }

  private requestOf(user: User | null, attempt: Attempt, target: OutboundTarget): SignedRequest | null {
    const { configCache } = this.parts
    const prepared = attempt.prepared as SignedRequest | null
    const now = this.parts.clock.now()
    const isFresh =
      prepared?.configVersion === configCache.version &&
      prepared.user === user &&
      Math.abs(now - prepared.signedAt) < FRESH_FOR
    return isFresh ? prepared : signRequest(configCache, user, attempt, target, now)
  }
}
