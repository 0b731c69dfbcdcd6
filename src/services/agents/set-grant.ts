import type { Caller } from '../../access/caller.js'
import { sees } from '../../access/visibility.js'
import type { ActivityView } from '../../db/activity-view.js'
import type { Access } from '../../model/enums.js'
import { forbidden, invalid } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { openActivity } from '../activities/open.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findAgent } from './find.js'

const TAKE_AWAY = 'delete from agent_grant where activity_id = $1 and agent_id = $2 returning 1'
const GIVE = `insert into agent_grant as g (activity_id, agent_id, access) values ($1, $2, $3)
  on conflict (activity_id, agent_id) do update set access = $3 where g.access <> $3 returning 1`

export function setGrant(
  app: App,
  caller: Caller,
  { activityId, agentId, access }: { activityId: string; agentId: string; access?: Access | null },
): Promise<{ scheduledActivity: ActivityView }> {
  return mutate(app, caller, { operation: 'setGrant', activityId }, async (uow, audit) => {
    const activity = await openActivity(uow, caller, activityId, ['activityId'])
    const agent = findAgent(uow.configCache, caller, agentId, ['agentId'])
    const { definition } = activity
    if (agent.id === definition.agentId && access !== 'WRITE') {
      throw forbidden(
        ['access'],
        'The activity is bound to this agent, whose WRITE cannot be taken away. Delete the activity or the agent instead.',
      )
    }
    const { username, groups } = uow.configCache.users.get(agent.username)!
    const principal = { username, groups, isAdmin: false, agentId: agent.id }
    if (access && !sees(principal, { ...definition, grantees: [agent.id] })) {
      throw invalid(
        ['agentId'],
        `An agent sees only what ${quoted(username)} created or what that user's groups own, so the grant would open nothing. Set \`ownedBy\` to one of those groups first.`,
      )
    }
    const key = [activity.id, agent.id]
    const written = await (access ? uow.tx.query(GIVE, [...key, access]) : uow.tx.query(TAKE_AWAY, key))
    if (written.length > 0) activity.announce('UPDATED')
    audit.changes = { agentId: agent.id, access: access ?? null }
    return { scheduledActivity: activity.view }
  })
}
