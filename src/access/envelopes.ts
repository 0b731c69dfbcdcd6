import type { ConfigCache } from '../db/config-cache.js'
import { type Definition, ownerOf } from '../model/definition.js'
import type { QuotaKind } from '../model/enums.js'
import type { Credentials } from './credentials.js'

type Envelope = Partial<Record<QuotaKind, number>>
/** What an admin's defaults replace. That for a conversation holds for the conversations of every agent. */
const DEFAULTS: Record<QuotaKind, number> = {
  ACTIVE: 200,
  RECURRING: 20,
  DAILY_FIRES: 200,
  DAILY_NOTIFY_FIRES: 50,
  DAILY_CONVERSATION_FIRES: 50,
  DAILY_BYTES: 100_000_000,
}
const AGENT: Envelope = { ACTIVE: 100, RECURRING: 10, DAILY_FIRES: 100 }

/** What a limit depends on. The user in question is loaded. */
export interface QuotaSource {
  configCache: ConfigCache
  credentials: Credentials
}

/** Whose quota a row sets: an agent's, a user's, or with neither the default of every member. */
export const quotaSubject = (username?: string | null, agentId?: string | null) =>
  agentId ? `agent:${agentId}` : username ? `user:${username}` : 'members'

function defaultOf({ quotas }: ConfigCache, kind: QuotaKind): number | null {
  const shared = quotas.get(`${quotaSubject()} ${kind}`)
  return shared ? shared.maximum : DEFAULTS[kind]
}

export const defaultLimits = (configCache: ConfigCache) =>
  (Object.keys(DEFAULTS) as QuotaKind[]).map((kind) => ({ kind, limit: defaultOf(configCache, kind) }))

/** The limit of a user's envelope, or with `agentId` of that agent's. Null is unlimited. */
export function limitOf(
  { configCache, credentials }: QuotaSource,
  username: string,
  agentId: string | null,
  kind: QuotaKind,
): number | null {
  const own = configCache.quotas.get(`${quotaSubject(username, agentId)} ${kind}`)
  if (own) return own.maximum
  if (kind === 'DAILY_CONVERSATION_FIRES') return defaultOf(configCache, kind)
  if (agentId !== null) return AGENT[kind] ?? null
  return credentials.user(username)?.role === 'ADMIN' ? null : defaultOf(configCache, kind)
}

/** A quick way to know that no limit holds: an admin's own activity, where no quota is set at all. */
export const isUnlimited = ({ configCache, credentials }: QuotaSource, definition: Definition) =>
  configCache.quotas.size === 0 &&
  definition.agentId === undefined &&
  credentials.user(ownerOf(definition))?.role === 'ADMIN'

/** A wallet is two meters, and holds their difference. */
export const walletOf = (username: string) => ({ credited: `credited:${username}`, spent: `spent:${username}` })
