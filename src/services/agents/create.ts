import type { Caller } from '../../access/caller.js'
import { tables } from '../../db/bulk/tables.js'
import { Agent } from '../../db/entities/credentials.js'
import { newId } from '../../db/ids.js'
import { LIMITS } from '../../model/limits.js'
import { tooLarge } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import type { App } from '../app.js'
import { earlierCall } from '../audit/idempotency.js'
import { mutate } from '../mutate.js'

export function createAgent(
  app: App,
  caller: Caller,
  args: { name: string; idempotencyKey?: string | null },
): Promise<{ agent: Agent }> {
  const mutation = { operation: 'createAgent', subject: args.name, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const earlier = await earlierCall(uow, audit, args.idempotencyKey)
    if (earlier) {
      const { agentId } = (audit.changes = earlier.changes as { agentId: string })
      return { agent: (await uow.credentials.findAgent(agentId))! }
    }
    const name = readName(args.name.trim(), ['name'])
    const { username } = caller
    if (!caller.isAdmin && (await uow.tx.em.count(Agent, { username, deleted: false })) >= LIMITS.agentsPerMember) {
      throw tooLarge([], `You have ${LIMITS.agentsPerMember} agents, which is the limit. Delete one first.`)
    }
    const agent = uow.credentials.add(tables.agent, { id: newId(uow.now), username, name, deleted: false })
    uow.afterCommit(() => app.credentialCache.apply({ hasAgents: true }))
    audit.changes = { agentId: agent.id, name }
    return { agent }
  })
}
