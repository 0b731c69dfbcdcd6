import { Args, ArgsType, Ctx, InputType, Mutation, ObjectType, Query, Resolver } from 'type-graphql'
import { listActions } from '../../services/catalog/list.js'
import { registerAction } from '../../services/catalog/register-action.js'
import type { Context } from '../context.js'
import { ActionKind, ActionRequirement } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { SaveArgs } from '../save-args.js'
import { JSONScalar } from '../scalars.js'

@ObjectType({ description: 'Something that a server or a worker can carry out.', simpleResolvers: true })
export class Action {
  @Required(() => String, 'What targets call it.')
  code!: string

  @Required(() => ActionKind, 'What carries it out.')
  kind!: ActionKind

  @Nullable(() => String, 'What it does.')
  description!: string | null

  @Nullable(() => JSONScalar, 'The JSON Schema that its input must fit.')
  inputSchema!: unknown

  @Required(() => [ActionRequirement], 'With any of these, it cannot be scheduled.')
  requires!: ActionRequirement[]

  @Required(() => Boolean, 'A deprecated action cannot be scheduled, and its firings are rejected.')
  deprecated!: boolean

  @Required(() => [String], 'Whose members may schedule it; * is everyone.')
  groups!: string[]
}

@InputType({ description: 'An action that remote workers carry out.' })
export class RegisterActionInput {
  @Required(() => String, 'What targets and workers call it.')
  code!: string

  @Nullable(() => String, 'What it does.')
  description?: string | null

  @Nullable(() => JSONScalar, 'A JSON Schema.')
  inputSchema?: unknown

  @Nullable(() => [ActionRequirement], 'With any of these, it cannot be scheduled.')
  requires?: ActionRequirement[] | null

  @Nullable(() => Boolean, 'True stops it from being scheduled or fired.')
  deprecated?: boolean | null

  @Nullable(() => [String], 'Whose members may schedule it; * is everyone. Admins only by default.')
  groups?: string[] | null
}

@ObjectType({ description: 'The answer to `registerAction`.', simpleResolvers: true })
export class ActionPayload extends Payload {
  @Nullable(() => Action, 'The action as it now is.')
  action!: Action | null
}

@ArgsType()
class RegisterActionArgs extends SaveArgs {
  @Required(() => RegisterActionInput, 'The action.')
  input!: RegisterActionInput
}

@Resolver()
export class ActionResolver {
  @Query(() => [Action], { description: 'The actions that the caller may use.' })
  actions(@Ctx() { app, caller }: Context) {
    return listActions(app, caller)
  }

  @Mutation(() => ActionPayload, { description: 'Declares an action that remote workers carry out.' })
  registerAction(@Args(() => RegisterActionArgs) args: RegisterActionArgs, @Ctx() { app, caller }: Context) {
    return registerAction(app, caller, args)
  }
}
