import type { Caller, Principal } from '../../access/caller.js'
import { isUser, kindOf } from '../../access/permissions.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { Agent } from '../../db/entities/config.js'
import { notFound } from '../../model/refusal.js'
import { readId } from '../ids.js'
import { oldestFirst } from '../users/oldest-first.js'

/** Another user's agent is refused in the same words as one that does not exist. */
export function findAgent(configCache: ConfigCache, caller: Principal, text: string, field: string[]): Agent {
  const id = readId(text, field)
  const agent = configCache.agents.get(id)
  if (agent && !agent.deleted && (caller.isAdmin || agent.username === caller.username)) return agent
  throw notFound(field, `agent ${id}`)
}

/** An agent sees its user's other agents, because it may hand them one-offs. */
export function agentsOf(configCache: ConfigCache, caller: Caller, username: string): Agent[] {
  if (!isUser(caller) && kindOf(caller) !== 'agent') return []
  return oldestFirst(configCache.agents, (agent) => agent.username === username && !agent.deleted)
}
