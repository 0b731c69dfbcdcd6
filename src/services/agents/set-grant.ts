import type { Caller } from '../../access/caller.js'
import { sees } from '../../access/visibility.js'
import type { ActivityView } from '../../db/activity-view.js'
import { AgentGrant } from '../../db/entities/activity.js'
import type { Access } from '../../model/enums.js'
import { forbidden, invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { openActivity } from '../activities/open.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findAgent } from './find.js'

export function setGrant(
  app: App,
  caller: Caller,
  { activityId, agentId, access }: { activityId: string; agentId: string; access?: Access | null },
): Promise<{ scheduledActivity: ActivityView }> {
  return mutate(app, caller, { operation: 'setGrant', activityId }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, activityId, ['activityId'])
    const agent = await findAgent(uow.credentials, caller, agentId, ['agentId'])
    const { definition } = activity
    if (agent.id === definition.agentId && access !== 'WRITE') {
      throw forbidden(
        ['access'],
        'The activity is bound to this agent, whose WRITE cannot be taken away. Delete the activity or the agent instead.',
      )
    }
    const { username, groups } = (await uow.credentials.findUser(agent.username))!
    const principal = { username, groups, isAdmin: false, agentId: agent.id }
    if (access && !sees(principal, { ...definition, grantees: [agent.id] })) {
      throw invalid(
        ['agentId'],
        `An agent sees only what ${quoted(username)} created or what that user's groups own, so the grant would open nothing. Set \`ownedBy\` to one of those groups first.`,
      )
    }
    const key = { activityId: activity.id, agentId: agent.id }
    if ((await uow.tx.em.findOne(AgentGrant, key))?.access !== (access ?? undefined)) {
      await (access ? uow.tx.em.upsert(AgentGrant, { ...key, access }) : uow.tx.em.nativeDelete(AgentGrant, key))
      activity.announce('UPDATED')
    }
    audit.changes = { agentId: agent.id, access: access ?? null }
    return { scheduledActivity: activity.view }
  })
}
