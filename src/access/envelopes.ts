import type { ConfigCache } from '../db/config-cache.js'
import { type Definition, ownerOf } from '../model/definition.js'
import type { QuotaKind } from '../model/enums.js'
import type { Credentials } from './credentials.js'

type Envelope = Partial<Record<QuotaKind, number>>
const MEMBER: Envelope = {
  ACTIVE: 200,
  RECURRING: 20,
  DAILY_FIRES: 200,
  DAILY_NOTIFY_FIRES: 50,
  DAILY_BYTES: 100_000_000,
}
const AGENT: Envelope = { ACTIVE: 100, RECURRING: 10, DAILY_FIRES: 100, DAILY_CONVERSATION_FIRES: 50 }

/** What a limit depends on. The user in question is loaded. */
export interface QuotaSource {
  configCache: ConfigCache
  credentials: Credentials
}

/** Whose quota a row sets: an agent's, a user's, or with neither the default of every member. */
export const quotaSubject = (username?: string | null, agentId?: string | null) =>
  agentId ? `agent:${agentId}` : username ? `user:${username}` : 'members'

/** The limit of a user's envelope, or with `agentId` of that agent's. Null is unlimited. */
export function limitOf(
  { configCache, credentials }: QuotaSource,
  username: string,
  agentId: string | null,
  kind: QuotaKind,
): number | null {
  const set = (subject: string) => configCache.quotas.get(`${subject} ${kind}`)
  const own = set(quotaSubject(username, agentId))
  if (own) return own.maximum
  if (agentId !== null) return AGENT[kind] ?? null
  if (credentials.user(username)?.role === 'ADMIN') return null
  const shared = set(quotaSubject())
  return shared ? shared.maximum : (MEMBER[kind] ?? null)
}

/** A quick way to know that no limit holds: an admin's own activity, where no quota is set at all. */
export const isUnlimited = ({ configCache, credentials }: QuotaSource, definition: Definition) =>
  configCache.quotas.size === 0 &&
  definition.agentId === undefined &&
  credentials.user(ownerOf(definition))?.role === 'ADMIN'

/** A wallet is two meters, and holds their difference. */
export const walletOf = (username: string) => ({ credited: `credited:${username}`, spent: `spent:${username}` })
