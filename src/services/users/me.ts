import type { Caller } from '../../access/caller.js'
import { isUser, operationsOf, permit } from '../../access/permissions.js'
import type { Agent, User } from '../../db/entities/credentials.js'
import { type App, credentialsOf } from '../app.js'

export interface Me {
  user: User
  agent: Agent | null
  tokenId: string | null
  operations: string[]
  webhookSecret: string | null
}

export async function me(app: App, caller: Caller): Promise<Me> {
  permit(caller, 'me')
  const credentials = credentialsOf(app)
  const user = (await credentials.findUser(caller.username))!
  return {
    user: { ...user, groups: caller.groups },
    agent: caller.agentId === null ? null : (await credentials.findAgent(caller.agentId))!,
    tokenId: caller.tokenId,
    operations: operationsOf(caller),
    webhookSecret: isUser(caller) && !caller.readOnly ? user.webhookSecret : null,
  }
}
