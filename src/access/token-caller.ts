import type { Token } from '../db/entities/credentials.js'
import type { Caller } from './caller.js'
import type { Credentials } from './credentials.js'

/** What a token's holder may do, before any field narrows it. */
export const UNRESTRICTED = {
  expiresAt: null,
  agentId: null,
  conversationId: null,
  public: false,
  readOnly: false,
  workerActions: null,
  producerProjects: null,
} as const

export const hasExpired = ({ expiresAt }: { expiresAt: number | null }, now: number) =>
  expiresAt !== null && expiresAt <= now

/** A condition on tokens: those that are neither revoked nor expired. */
export const validAt = (now: number) => ({ revoked: false, $or: [{ expiresAt: null }, { expiresAt: { $gt: now } }] })

/** Who holds this token now. Null once it is revoked or has expired, or its user or agent has gone. */
export function callerOf(credentials: Credentials, token: Token, now: number): Caller | null {
  const user = credentials.user(token.username)
  if (!user || user.disabled || token.revoked || hasExpired(token, now)) return null
  if (token.agentId !== null && credentials.agent(token.agentId)?.deleted !== false) return null
  // A token with one job carries neither its user's role nor its groups, so that no other check can let it through.
  const hasOneJob = token.public || token.workerActions !== null || token.producerProjects !== null
  return {
    username: user.username,
    isAdmin: user.role === 'ADMIN' && token.agentId === null && !hasOneJob,
    groups: hasOneJob ? [] : user.groups,
    agentId: token.agentId,
    tokenId: token.id,
    conversationId: token.conversationId,
    expiresAt: token.expiresAt,
    public: token.public,
    readOnly: token.readOnly,
    workerActions: token.workerActions,
    producerProjects: token.producerProjects,
  }
}
