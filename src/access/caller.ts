import { type Definition, ownerOf } from '../model/definition.js'
import type { Credentials } from './credentials.js'

/** Whose rights apply. An admin's agent is no admin. */
export interface Principal {
  username: string
  isAdmin: boolean
  groups: string[]
  agentId: string | null
}

/** Who makes a call, and how its token narrows that user's rights. */
export interface Caller extends Principal {
  /** Null for a JWT. */
  tokenId: string | null
  conversationId: string | null
  expiresAt: number | null
  public: boolean
  readOnly: boolean
  workerActions: string[] | null
  producerProjects: string[] | null
}

/** The rights that an activity's firings have now. Null when its user is disabled or unknown. */
export function principalOf(
  credentials: Credentials,
  definition: Pick<Definition, 'runAs' | 'createdBy' | 'agentId'>,
): Principal | null {
  const user = credentials.user(ownerOf(definition))
  if (!user || user.disabled) return null
  const agentId = definition.agentId ?? null
  if (agentId !== null && credentials.agent(agentId)?.deleted) return null
  return { username: user.username, isAdmin: user.role === 'ADMIN' && agentId === null, groups: user.groups, agentId }
}

/** Whether the `groups` of a node, an action, a workflow or an endpoint let this principal schedule on it. */
export const admits = (groups: string[], principal: Principal) =>
  principal.isAdmin || groups.some((group) => group === '*' || principal.groups.includes(group))
