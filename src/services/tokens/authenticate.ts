import { isDeepStrictEqual } from 'node:util'
import DataLoader from 'dataloader'
import { LRUCache } from 'lru-cache'
import type { Caller } from '../../access/caller.js'
import { JwtLog } from '../../access/jwt-log.js'
import { JwksUnavailable, type JwtIdentity, type JwtSettings, type JwtVerifier, jwtVerifier } from '../../access/jwt.js'
import { callerOf, hasExpired, UNRESTRICTED } from '../../access/token-caller.js'
import { hashOf } from '../../access/token-secret.js'
import { tables } from '../../db/bulk/tables.js'
import { Token, type User } from '../../db/entities/credentials.js'
import type { Runtime, UnitOfWork } from '../../engine/index.js'
import { credentialsOf } from '../app.js'
import { transactShared } from '../shared-commit.js'
import { CREDENTIALS } from '../users/credentials-batch.js'
import { newUser } from '../users/new-user.js'

const BEARER = /^bearer\s+(.+)$/i
const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/
const REMEMBERED_JWTS = 20_000
/** The requests of one turn of the event loop share their reads. */
const TOGETHER = { cache: false, maxBatchSize: 1000, batchScheduleFn: (read: () => void) => setImmediate(read) }

/** Turns credentials into a caller. One that is in use costs no read. */
export class Authenticator {
  private readonly verify: JwtVerifier | null
  private readonly jwtLog: JwtLog
  /** By hash. A promise, so that the requests of one page load share one verification. */
  private readonly identities = new LRUCache<string, Promise<JwtIdentity | null>>({ max: REMEMBERED_JWTS })
  /** For each user, when the newest JWT that this server has seen was issued. */
  private readonly newest = new LRUCache<string, number>({ max: REMEMBERED_JWTS })
  private readonly unmetTokens = new DataLoader((hashes: readonly string[]) => this.meetTokens(hashes), TOGETHER)
  private readonly unmetUsers = new DataLoader(async (usernames: readonly string[]) => {
    const found = await this.runtime.credentialCache.users.load(this.runtime.db, usernames)
    return usernames.map((username) => found.get(username))
  }, TOGETHER)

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
    const { credentialCache, db } = this.runtime
    const id = credentialCache.tokenIds.get(hash) ?? (await this.unmetTokens.load(hash))
    if (id === undefined) return undefined
    const token = await credentialCache.tokens.find(db, id)
    // Retention has removed it, and its secret may be given again.
    if (!token) credentialCache.tokenIds.delete(hash)
    return token
  }

  /** Their ids. It caches the tokens and their users too, which are asked for next. */
  private async meetTokens(hashes: readonly string[]): Promise<(string | undefined)[]> {
    const { configCache, credentialCache, db } = this.runtime
    const found = await db.em.find(Token, { hash: [...hashes] }, { fields: ['hash', 'username'] })
    if (found.length > 0) {
      // Another server may have made one a moment ago, just after giving its user rights.
      await Promise.all([configCache.refresh(db), credentialCache.refresh(db)])
      await Promise.all([
        credentialCache.tokens.load(
          db,
          found.map(({ id }) => id),
        ),
        credentialCache.users.load(
          db,
          found.map(({ username }) => username),
        ),
      ])
    }
    const ids = new Map(found.map(({ hash, id }) => [hash, id]))
    for (const [hash, id] of ids) credentialCache.tokenIds.set(hash, id)
    return hashes.map((hash) => ids.get(hash))
  }

  private async findUser(username: string): Promise<User | undefined> {
    return this.runtime.credentialCache.users.cached(username) ?? this.unmetUsers.load(username)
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
    const user = await this.findUser(username)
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
    const known = await this.findUser(username)
    const isCurrent = (user: User) => groups === null || isDeepStrictEqual(user.groups, groups)
    if (!known || !isCurrent(known)) {
      const work = async ({ credentials }: UnitOfWork) => {
        const user = await credentials.findUser(username)
        if (!user) credentials.add(tables.user, { ...newUser(username), groups: groups ?? [] })
        else if (!isCurrent(user)) await credentials.changeUser(user, { groups: groups! })
      }
      await transactShared(this.runtime, CREDENTIALS, { item: username, work })
    }
    if (issuedAt !== null) this.newest.set(username, issuedAt)
  }
}
