import type { Caller } from '../../access/caller.js'
import { Activity, AgentGrant } from '../../db/entities/activity.js'
import type { Agent } from '../../db/entities/credentials.js'
import { retire } from '../activities/delete.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { revokeTokens } from '../tokens/issue.js'
import { findAgent } from './find.js'

/** Ends an agent with its tokens, its grants, its open requests and the activities that are bound to it. */
export function deleteAgent(app: App, caller: Caller, args: { id: string }): Promise<{ agent: Agent }> {
  return mutate(app, caller, { operation: 'deleteAgent', changesConfig: true }, async (uow, audit) => {
    const agent = await findAgent(uow.credentials, caller, args.id, ['id'])
    // Binding an activity writes a grant. One that is under way is waited for, and a later one finds the agent gone.
    await uow.tx.query('lock table agent_grant in share row exclusive mode')
    const bound = await uow.tx.em.find(Activity, { agentId: agent.id, deletedAt: null }, { fields: ['id'] })
    const ids = bound.map(({ id }) => id)
    for (const activity of await uow.lockActivities(ids)) await retire(uow, activity, caller.username)
    await uow.tx.em.nativeDelete(AgentGrant, { agentId: agent.id })
    await revokeTokens(uow, { agentId: agent.id })
    audit.subject = agent.name
    audit.changes = { agentId: agent.id, deletedActivities: ids }
    return { agent: await uow.credentials.deleteAgent(agent) }
  })
}
