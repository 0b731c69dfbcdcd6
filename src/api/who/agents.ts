import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Resolver, Root } from 'type-graphql'
import type { ActivityView } from '../../db/activity-view.js'
import type { Agent as AgentRow } from '../../db/entities/credentials.js'
import { createAgent } from '../../services/agents/create.js'
import { deleteAgent } from '../../services/agents/delete.js'
import { setGrant } from '../../services/agents/set-grant.js'
import { ScheduledActivity } from '../activities/activity.js'
import { ScheduledActivityPayload } from '../activities/payloads.js'
import type { Context } from '../context.js'
import { CreateAgentArgs, SetGrantArgs } from './inputs.js'
import { loadAgent, loadGrants, loadQuotas } from './loaders.js'
import { AgentPayload } from './payloads.js'
import { Agent, Grant, QuotaUse } from './types.js'

@Resolver(() => Agent)
export class AgentResolver {
  @Mutation(() => AgentPayload, { description: 'Makes an agent of the caller. `createToken` then signs it in.' })
  createAgent(@Ctx() { app, caller }: Context, @Args(() => CreateAgentArgs) args: CreateAgentArgs) {
    return createAgent(app, caller, args)
  }

  @Mutation(() => AgentPayload, { description: 'Also deletes the activities that are bound to the agent.' })
  deleteAgent(@Ctx() { app, caller }: Context, @Arg('id', () => ID, { description: 'Which agent.' }) id: string) {
    return deleteAgent(app, caller, { id })
  }

  @Mutation(() => ScheduledActivityPayload, { description: 'A null `access` takes the grant away.' })
  setGrant(@Ctx() { app, caller }: Context, @Args(() => SetGrantArgs) args: SetGrantArgs) {
    return setGrant(app, caller, args)
  }

  @FieldResolver(() => [QuotaUse], { description: 'Its envelope. Empty but for itself, its user and admins.' })
  quotas(@Root() { id, username }: AgentRow, @Ctx() context: Context) {
    return loadQuotas(context, { username, agentId: id })
  }
}

@Resolver(() => ScheduledActivity)
export class ActivityAgentsResolver {
  @FieldResolver(() => Agent, { nullable: true, description: 'The agent that it is bound to.' })
  agent(@Root() { definition }: ActivityView, @Ctx() context: Context) {
    return definition.agentId && loadAgent(context, definition.agentId)
  }

  @FieldResolver(() => [Grant], { description: "The grants of its bound agent and of the caller's own agents." })
  grants(@Root() view: ActivityView, @Ctx() context: Context) {
    return loadGrants(context, view)
  }
}
