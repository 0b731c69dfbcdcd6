import type { Caller } from '../../access/caller.js'
import { kindOf } from '../../access/permissions.js'
import type { ActivityView } from '../../db/activity-view.js'
import { AgentGrant } from '../../db/entities/activity.js'
import type { Agent } from '../../db/entities/credentials.js'
import type { Access } from '../../model/enums.js'
import { type App, credentialsOf } from '../app.js'
import { groupedBy } from '../ids.js'

export interface Grant {
  agent: Agent
  access: Access
}

/** For activities that the caller sees. Of other users' agents it learns only the one that an activity is bound to. */
export async function grantsOf(app: App, caller: Caller, views: readonly ActivityView[]): Promise<Grant[][]> {
  if (kindOf(caller) === 'worker') return views.map(() => [])
  const ids = views.map(({ activity }) => activity.id)
  const rows = await app.db.em.find(AgentGrant, { activityId: ids }, { orderBy: { agentId: 'asc' } })
  const credentials = await credentialsOf(app).load(
    [],
    rows.map(({ agentId }) => agentId),
  )
  return groupedBy(ids, rows, (row) => row.activityId).map((grants, index) =>
    grants.flatMap(({ agentId, access }) => {
      const agent = credentials.agent(agentId)
      const known =
        caller.isAdmin || agent?.username === caller.username || agentId === views[index]!.definition.agentId
      return agent && !agent.deleted && known ? { agent, access } : []
    }),
  )
}
