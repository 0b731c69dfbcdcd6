import { Args, ArgsType, Ctx, FieldResolver, ID, Mutation, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { Approval as ApprovalRow } from '../../db/entities/waits.js'
import { answerApproval } from '../../services/approvals/answer.js'
import { listApprovals, readOpenApprovals } from '../../services/approvals/read.js'
import type { RunSummary } from '../../services/runs/summary.js'
import { type Context, defineLoader } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { IdArgs } from '../id-args.js'
import { loadRun } from '../loaders.js'
import { PageArgs, PageOfNodes } from '../paging.js'
import { Payload } from '../payload.js'
import { DateTime } from '../scalars.js'
import { Run } from './run.js'

const loadOpenApproval = defineLoader(readOpenApprovals)

@ObjectType({ description: "A workflow's question, which a person approves or denies.", simpleResolvers: true })
export class Approval {
  @Required(() => ID, "Also the id of its step's run.")
  id!: string

  @Required(() => String, 'What is asked.')
  title!: string

  @Required(() => [String], 'Whose members may answer, besides the admins.')
  groups!: string[]

  @Required(() => DateTime, 'When its step began to wait.')
  requestedAt!: number

  @Required(() => DateTime, 'When its step times out.')
  expiresAt!: number

  @Nullable(() => Run, "Its step's run. Being asked gives no right to see that.")
  run(@Root() { id }: ApprovalRow, @Ctx() context: Context) {
    return loadRun(context, id)
  }
}

@ObjectType({ description: 'A page of approvals.', simpleResolvers: true })
export class ApprovalConnection extends PageOfNodes {
  @Required(() => [Approval], 'The approvals.')
  nodes!: Approval[]
}

@ObjectType({ description: 'The answer to `answerApproval`.', simpleResolvers: true })
export class ApprovalPayload extends Payload {
  @Nullable(() => Approval, 'The approval that was answered.')
  approval!: Approval | null
}

@ArgsType()
class AnswerApprovalArgs extends IdArgs {
  @Required(() => Boolean, 'True: its step succeeds with `{by, note}`. False: it fails as DENIED.')
  approve!: boolean

  @Nullable(() => String, 'Why, for whoever looks later.')
  note?: string | null
}

@Resolver(() => Run)
export class ApprovalResolver {
  @Query(() => ApprovalConnection, { description: 'The approval steps that wait for the caller, oldest first.' })
  approvals(@Args(() => PageArgs) args: PageArgs, @Ctx() { app, caller }: Context) {
    return listApprovals(app, caller, args)
  }

  @Mutation(() => ApprovalPayload, { description: 'Approves or denies a step. A second answer is a CONFLICT.' })
  answerApproval(@Args(() => AnswerApprovalArgs) args: AnswerApprovalArgs, @Ctx() { app, caller }: Context) {
    return answerApproval(app, caller, args)
  }

  @FieldResolver(() => Approval, { nullable: true, description: 'Set on a step while the caller may answer it.' })
  approval(@Root() { id, stepId, status }: RunSummary, @Ctx() context: Context) {
    return stepId !== null && status === 'RUNNING' ? loadOpenApproval(context, id) : null
  }
}
