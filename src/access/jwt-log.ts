import type { Logger } from 'pino'
import type { Clock } from '../db/clock/clock.js'
import { LIMITS } from '../model/limits.js'
import { storable } from '../model/text.js'

const QUIET_FOR = 60_000

/** Tells the operator what a JWT's holder is not told. Anybody can send one, so each kind of line comes once a minute. */
export class JwtLog {
  private readonly lastSaid = new Map<string, number>()

  constructor(
    private readonly log: Logger,
    private readonly clock: Clock,
  ) {}

  /** Only the message, since jose's error holds the token's claims. */
  invalid({ name, claim, message }: Error & { claim?: string }): void {
    this.warn(`${name} ${claim}`, {}, `A JWT was refused: ${storable(message, LIMITS.nameLength)}`)
  }

  ended(username: string, why: 'its user is disabled' | 'it has expired'): void {
    this.warn(why, { username }, `A JWT was refused: ${why}`)
  }

  keysUnavailable(cause: unknown): void {
    this.warn('keys', { err: cause }, 'The keys at PUNCTUAL_JWKS_URL could not be read')
  }

  groupsLeftOut(username: string): void {
    this.warn(
      'groups',
      { username },
      "A JWT has too many groups to list, so its user keeps those that it had. Have the provider send only this app's",
    )
  }

  private warn(kind: string, fields: object, message: string): void {
    const now = this.clock.now()
    if (Math.abs(now - (this.lastSaid.get(kind) ?? -Infinity)) < QUIET_FOR) return
    this.lastSaid.set(kind, now)
    this.log.warn(fields, message)
  }
}
