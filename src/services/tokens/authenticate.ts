import { isDeepStrictEqual } from 'node:util'
import { LRUCache } from 'lru-cache'
import type { Caller } from '../../access/caller.js'
import { JwtLog } from '../../access/jwt-log.js'
import { JwksUnavailable, type JwtIdentity, type JwtSettings, type JwtVerifier, jwtVerifier } from '../../access/jwt.js'
import { callerOf, hasExpired, UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf } from '../../access/token-secret.js'
import { Token, User } from '../../db/entities/credentials.js'
import { type Runtime, transact } from '../../engine/index.js'
import { credentialsOf } from '../app.js'
import { newUser } from '../users/new-user.js'

const BEARER = /^bearer\s+(.+)$/i
const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/
const REMEMBERED_JWTS = 20_000

/** Turns credentials into a caller. One that is in use costs no read. */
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
    const { credentialCache } = this.runtime
    for (;;) {
      const { changes } = credentialCache
      const caller = await this.callerOfSecret(secret)
      // A socket that is not yet signed in hears of no revocation.
      if (changes === credentialCache.changes) return caller
    }
  }

  private async callerOfSecret(secret: string): Promise<Caller | null> {
    const { runtime } = this
    const hash = hashOf(secret)
    const token = this.identities.has(hash) ? undefined : await this.findToken(hash)
    if (!token) return this.verify && JWT.test(secret) ? this.callerOfJwt(secret, hash) : null
    const credentials = await credentialsOf(runtime).load([token.username], token.agentId ? [token.agentId] : [])
    return callerOf(credentials, token, runtime.clock.now())
  }

  private async findToken(hash: string): Promise<Token | undefined> {
    const { configCache, credentialCache, db } = this.runtime
    let id = credentialCache.tokenIds.get(hash)
    if (id === undefined) {
      id = (await db.em.findOne(Token, { hash }, { fields: ['id'] }))?.id
      if (id === undefined) return undefined
      // Another server may have made it a moment ago, just after giving its user rights.
      await Promise.all([configCache.refresh(db), credentialCache.refresh(db)])
      credentialCache.tokenIds.set(hash, id)
    }
    const token = await credentialCache.tokens.find(db, id)
    // Retention has removed it, and its secret may be given again.
    if (!token) credentialCache.tokenIds.delete(hash)
    return token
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
    const user = await credentialsOf(this.runtime).findUser(username)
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
    const known = await credentialsOf(this.runtime).findUser(username)
    const isCurrent = (user: User) => groups === null || isDeepStrictEqual(user.groups, groups)
    if (!known || !isCurrent(known)) {
      await transact(this.runtime, { changesConfig: true }, async ({ credentials }) => {
        const user = await credentials.findUser(username)
        if (!user) await credentials.add(User, { ...newUser(username), groups: groups ?? [] })
        else if (!isCurrent(user)) await credentials.changeUser(user, { groups: groups! })
      })
    }
    if (issuedAt !== null) this.newest.set(username, issuedAt)
  }
}
