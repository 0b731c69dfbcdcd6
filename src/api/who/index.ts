import { ActivityAgentsResolver, AgentResolver } from './agents.js'
import { ConfirmationResolver } from './confirmations.js'
import { UserResolver } from './users.js'

export { Confirmation } from './types.js'

export const whoResolvers = [UserResolver, AgentResolver, ActivityAgentsResolver, ConfirmationResolver] as const
