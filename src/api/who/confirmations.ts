import { Arg, Args, Ctx, FieldResolver, ID, Mutation, Query, Resolver, Root } from 'type-graphql'
import type { Confirmation as ConfirmationRow } from '../../db/entities/accounts.js'
import { answerConfirmation } from '../../services/confirmations/answer.js'
import { findConfirmation, listConfirmations } from '../../services/confirmations/read.js'
import { ScheduledActivity } from '../activities/activity.js'
import type { Context } from '../context.js'
import { loadActivity, loadRun } from '../loaders.js'
import { Run } from '../runs/run.js'
import { AnswerConfirmationArgs } from './inputs.js'
import { loadAgent } from './loaders.js'
import { ConfirmationPayload } from './payloads.js'
import { Agent, Confirmation } from './types.js'

@Resolver(() => Confirmation)
export class ConfirmationResolver {
  @Query(() => [Confirmation], { description: "The requests of the caller's agents that wait for an answer." })
  confirmations(@Ctx() { app, caller }: Context) {
    return listConfirmations(app, caller)
  }

  @Query(() => Confirmation, { nullable: true, description: 'One request, answered or not.' })
  confirmation(
    @Ctx() { app, caller }: Context,
    @Arg('id', () => ID, { description: 'Which confirmation.' }) id: string,
  ) {
    return findConfirmation(app, caller, { id })
  }

  @Mutation(() => ConfirmationPayload, { description: "Approves or denies an agent's request. It takes one answer." })
  answerConfirmation(
    @Ctx() { app, caller }: Context,
    @Args(() => AnswerConfirmationArgs) args: AnswerConfirmationArgs,
  ) {
    return answerConfirmation(app, caller, args)
  }

  @FieldResolver(() => ScheduledActivity, { description: 'The activity that it is about.' })
  activity(@Root() { activityId }: ConfirmationRow, @Ctx() context: Context) {
    return loadActivity(context, activityId)
  }

  @FieldResolver(() => Agent, { description: 'Who asks.' })
  agent(@Root() { agentId }: ConfirmationRow, @Ctx() context: Context) {
    return loadAgent(context, agentId)
  }

  @FieldResolver(() => Run, { nullable: true, description: 'The run that the agent asks to retry.' })
  retryOf(@Root() { retryOf }: ConfirmationRow, @Ctx() context: Context) {
    return retryOf && loadRun(context, retryOf)
  }

  @FieldResolver(() => Run, { nullable: true, description: 'The run that its approval fired.' })
  run(@Root() { runId }: ConfirmationRow, @Ctx() context: Context) {
    return runId && loadRun(context, runId)
  }
}
