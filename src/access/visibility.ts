// The one rule of who sees an activity, and with it its runs and events, in its two forms.
import type { Principal } from './caller.js'

export interface Ownership {
  createdBy: string
  ownedBy?: string | null
  /** The agents that hold a grant on it. */
  grantees: readonly string[]
}

export function sees(caller: Principal, activity: Ownership): boolean {
  if (caller.isAdmin) return true
  if (caller.agentId !== null && !activity.grantees.includes(caller.agentId)) return false
  return (
    activity.createdBy === caller.username || (activity.ownedBy != null && caller.groups.includes(activity.ownedBy))
  )
}

/** A condition on the `activity` row `alias`. `bind` adds a parameter and gives its placeholder. */
export function seesSql(caller: Principal, alias: string, bind: (value: unknown) => string): string {
  if (caller.isAdmin) return 'true'
  const created = `${alias}.created_by = ${bind(caller.username)}`
  const own =
    caller.groups.length > 0 ? `(${created} or ${alias}.owned_by = any(${bind(caller.groups)}::text[]))` : created
  if (caller.agentId === null) return own
  return `${own} and exists (select from agent_grant g where g.activity_id = ${alias}.id and g.agent_id = ${bind(caller.agentId)})`
}
