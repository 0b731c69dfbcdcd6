import type { Caller, Principal } from '../../access/caller.js'
import type { Credentials } from '../../access/credentials.js'
import { isUser, kindOf } from '../../access/permissions.js'
import { Agent } from '../../db/entities/credentials.js'
import { notFound } from '../../model/refusal.js'
import { type App, credentialsOf } from '../app.js'
import { groupedBy, readId } from '../ids.js'

/** Another user's agent is refused in the same words as one that does not exist. */
export async function findAgent(
  credentials: Credentials,
  caller: Principal,
  text: string,
  field: string[],
): Promise<Agent> {
  const id = readId(text, field)
  const agent = await credentials.findAgent(id)
  if (agent && !agent.deleted && (caller.isAdmin || agent.username === caller.username)) return agent
  throw notFound(field, `agent ${id}`)
}

/** Each user's agents, oldest first. An agent sees its user's other agents, because it may hand them one-offs. */
export async function agentsOf({ db }: App, caller: Caller, usernames: readonly string[]): Promise<Agent[][]> {
  const agents =
    isUser(caller) || kindOf(caller) === 'agent'
      ? await db.em.find(Agent, { username: [...usernames], deleted: false }, { orderBy: { id: 'asc' } })
      : []
  return groupedBy(usernames, agents, ({ username }) => username)
}

/** For ids that the caller has been given. */
export async function readAgents(app: App, _caller: Caller, ids: readonly string[]): Promise<(Agent | null)[]> {
  const credentials = await credentialsOf(app).load([], [...ids])
  return ids.map((id) => credentials.agent(id) ?? null)
}
