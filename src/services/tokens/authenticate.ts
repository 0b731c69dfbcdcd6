import { isDeepStrictEqual } from 'node:util'
import { LRUCache } from 'lru-cache'
import type { Caller } from '../../access/caller.js'
import { JwtLog } from '../../access/jwt-log.js'
import { JwksUnavailable, type JwtIdentity, type JwtSettings, type JwtVerifier, jwtVerifier } from '../../access/jwt.js'
import { callerOf, hasExpired, UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf } from '../../access/token-secret.js'
import { User } from '../../db/entities/config.js'
import { type Runtime, transact } from '../../engine/index.js'
import { newUser } from '../users/new-user.js'

const BEARER = /^bearer\s+(.+)$/i
const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/
const REMEMBERED_JWTS = 20_000

/** Turns credentials into a caller. It is cheap to ask again, which is how an open socket learns of a revocation. */
export class Authenticator {
  private readonly verify: JwtVerifier | null
  private readonly jwtLog: JwtLog
  /** By hash. A promise, so that the requests of one page load share one verification. */
  private readonly identities = new LRUCache<string, Promise<JwtIdentity | null>>({ max: REMEMBERED_JWTS })
  /** For each user, when the newest JWT that this server has seen was issued. */
  private readonly newest = new LRUCache<string, number>({ max: REMEMBERED_JWTS })

  constructor(
    private readonly runtime: Runtime,
    settings: JwtSettings,
  ) {
    this.verify = jwtVerifier(settings)
    this.jwtLog = new JwtLog(runtime.log, runtime.clock)
    // A failover may have lost the user that a JWT made.
    runtime.configCache.on('epoch', () => {
      this.identities.clear()
      this.newest.clear()
    })
  }

  /** Null for whatever is not a valid token, with no word of why. Throws when it cannot tell. */
  async authenticate(authorization: string | undefined): Promise<Caller | null> {
    const secret = BEARER.exec(authorization?.trim() ?? '')?.[1]
    if (secret === undefined) return null
    const { configCache, db, clock } = this.runtime
    const hash = hashOf(secret)
    if (!configCache.tokens.has(hash)) {
      if (this.verify && JWT.test(secret)) return this.callerOfJwt(secret, hash)
      // Another server may have made it a moment ago.
      await configCache.refresh(db)
    }
    const token = configCache.tokens.get(hash)
    return token ? callerOf(configCache, token, clock.now()) : null
  }

  private async callerOfJwt(jwt: string, hash: string): Promise<Caller | null> {
    let pending = this.identities.get(hash)
    if (!pending) this.identities.set(hash, (pending = this.identify(jwt)))
    let identity: JwtIdentity | null = null
    try {
      identity = await pending
    } finally {
      if (!identity) this.identities.delete(hash)
    }
    if (!identity) return null
    const { username, expiresAt } = identity
    const user = this.runtime.configCache.users.get(username)
    if (user?.disabled || hasExpired(identity, this.runtime.clock.now())) {
      this.jwtLog.ended(username, user?.disabled ? 'its user is disabled' : 'it has expired')
      return null
    }
    const groups = identity.groups ?? user?.groups ?? []
    return { ...UNRESTRICTED, username, groups, expiresAt, isAdmin: false, tokenId: null }
  }

  private async identify(jwt: string): Promise<JwtIdentity | null> {
    const identity = await this.verify!(jwt, this.runtime.clock.now()).catch((error: Error) => {
      if (error instanceof JwksUnavailable) {
        this.jwtLog.keysUnavailable(error.cause)
        throw error
      }
      this.jwtLog.invalid(error)
      return null
    })
    if (identity?.groups === null) this.jwtLog.groupsLeftOut(identity.username)
    if (identity) await this.remember(identity)
    return identity
  }

  /** Firings have no JWT, so they go by the groups last seen. A token from before a change does not undo it. */
  private async remember({ username, groups, issuedAt }: JwtIdentity): Promise<void> {
    if (issuedAt !== null && issuedAt < (this.newest.get(username) ?? 0)) return
    const known = this.runtime.configCache.users.get(username)
    if (!known || (groups !== null && !isDeepStrictEqual(known.groups, groups))) {
      await transact(this.runtime, { changesConfig: true }, (uow) => {
        const user = uow.configCache.users.get(username) ?? newUser(username)
        return uow.saveConfig(User, { ...user, groups: groups ?? user.groups })
      })
    }
    if (issuedAt !== null) this.newest.set(username, issuedAt)
  }
}
