import type { Caller } from '../../access/caller.js'
import { isUser, permit } from '../../access/permissions.js'
import type { Agent, User } from '../../db/entities/config.js'
import type { App } from '../app.js'

export interface Me {
  user: User
  agent: Agent | null
  webhookSecret: string | null
}

export function me({ configCache }: App, caller: Caller): Me {
  permit(caller, 'me')
  const user = configCache.users.get(caller.username)!
  return {
    user: { ...user, groups: caller.groups },
    agent: caller.agentId === null ? null : configCache.agents.get(caller.agentId)!,
    webhookSecret: isUser(caller) && !caller.readOnly ? user.webhookSecret : null,
  }
}
