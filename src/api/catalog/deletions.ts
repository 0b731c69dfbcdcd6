import { Args, ArgsType, Ctx, Mutation, ObjectType, Resolver } from 'type-graphql'
import { deleteCalendar, deleteEndpoint, deleteWorkflow } from '../../services/catalog/delete.js'
import type { Context } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'

@ObjectType({
  description: 'The answer to the deletion of a calendar, an endpoint or a workflow.',
  simpleResolvers: true,
})
export class DeletePayload extends Payload {}

@ArgsType()
class CodeArgs {
  @Required(() => String, 'Its code, which is then free again.')
  code!: string

  @Nullable(() => Boolean, 'Refuses what a deletion would, and deletes nothing.', false)
  dryRun?: boolean | null
}

const deletes = (what: string) => ({
  description: `Deletes ${what}. While something uses it, this is a CONFLICT that names those uses.`,
})

@Resolver()
export class DeletionResolver {
  @Mutation(() => DeletePayload, deletes('a calendar'))
  deleteCalendar(@Args(() => CodeArgs) args: CodeArgs, @Ctx() { app, caller }: Context) {
    return deleteCalendar(app, caller, args)
  }

  @Mutation(() => DeletePayload, deletes('an endpoint, with its secrets'))
  deleteEndpoint(@Args(() => CodeArgs) args: CodeArgs, @Ctx() { app, caller }: Context) {
    return deleteEndpoint(app, caller, args)
  }

  @Mutation(() => DeletePayload, deletes('every version of a workflow'))
  deleteWorkflow(@Args(() => CodeArgs) args: CodeArgs, @Ctx() { app, caller }: Context) {
    return deleteWorkflow(app, caller, args)
  }
}
