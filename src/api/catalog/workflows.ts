import { Args, ArgsType, Ctx, InputType, Int, Mutation, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { Workflow as WorkflowRow } from '../../db/entities/config.js'
import type { Step } from '../../model/target.js'
import { stepAttributesJsonOf } from '../../services/activities/describe.js'
import { workflowAsInput } from '../../services/catalog/as-input.js'
import { findWorkflow, listWorkflows } from '../../services/catalog/list.js'
import { publishWorkflow } from '../../services/catalog/publish-workflow.js'
import { ExecutionOptionsInput } from '../activities/execution-inputs.js'
import { ScheduleSpec } from '../activities/schedule-inputs.js'
import { StepTargetInput } from '../activities/target-inputs.js'
import type { Context } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { SaveArgs } from '../save-args.js'
import { DateTime, JSONScalar } from '../scalars.js'

@ObjectType({ description: 'One step of a workflow. It is carried out as a child run.', simpleResolvers: true })
export class WorkflowStep {
  @Required(() => String, 'Unique in its workflow.')
  id!: string

  @Required(() => [String], 'The steps that must be done before it starts.')
  needs!: string[]

  @Required(() => String, 'The kind of its target: an ActivityType, SLEEP, WAIT_FOR_EVENT or APPROVAL.')
  type(@Root() step: Step) {
    return step.target.type
  }

  @Nullable(() => String, 'The CEL expression without which it is skipped.')
  if(@Root() step: Step) {
    return step.condition?.text
  }

  @Required(() => Boolean, 'Whether the workflow goes on after it has failed.')
  continueOnFailure(@Root() step: Step) {
    return step.continueOnFailure ?? false
  }

  @Required(
    () => String,
    'Its target and options as JSON text, with snake_case keys. Only an admin reads more of a URL than its origin.',
  )
  attributesJson(@Root() step: Step) {
    return stepAttributesJsonOf(step)
  }
}

@ObjectType({ description: 'One published version of a graph of steps.', simpleResolvers: true })
export class Workflow {
  @Required(() => String, 'What targets call it.')
  code!: string

  @Required(() => Int, 'Starts at 1.')
  version!: number

  @Nullable(() => String, 'What people call it.')
  name!: string | null

  @Required(() => [WorkflowStep], 'Its steps, in the order in which they were listed.')
  steps!: WorkflowStep[]

  @Required(() => DateTime, 'When this version was published.')
  publishedAt!: number

  @Required(() => JSONScalar, 'The input that would publish it again, without its secrets.')
  definition(@Root() workflow: WorkflowRow) {
    return workflowAsInput(workflow)
  }
}

@InputType({ description: 'One step of a workflow.' })
export class WorkflowStepInput {
  @Required(() => String, 'Unique in the workflow. Templates read its output as `steps.ID.output`.')
  id!: string

  @Nullable(() => [String], 'Absent: the step before it. Empty: it starts at once.')
  needs?: string[] | null

  @Required(() => StepTargetInput, 'What it does.')
  target!: StepTargetInput

  @Nullable(() => ExecutionOptionsInput, 'Its own retries, timeouts and cancelling.')
  execution?: ExecutionOptionsInput | null

  @Nullable(() => String, 'A CEL expression over `input` and `steps`. When it is false the step is skipped.')
  if?: string | null

  @Nullable(() => Boolean, 'Its failure does not fail the workflow.')
  continueOnFailure?: boolean | null
}

@InputType({ description: 'The scheduled activity that comes with a workflow.' })
export class InlineScheduleInput {
  @Required(() => ScheduleSpec, 'When it fires.')
  schedule!: ScheduleSpec

  @Nullable(() => String, 'An IANA name. UTC by default.')
  timeZone?: string | null

  @Nullable(() => String, '/projects/default when absent.')
  nodePath?: string | null

  @Nullable(() => JSONScalar, "The workflow's input.")
  input?: unknown
}

@InputType({ description: 'The next version of a workflow.' })
export class PublishWorkflowInput {
  @Required(() => String, 'What targets call it.')
  code!: string

  @Nullable(() => String, 'What people call it.')
  name?: string | null

  @Nullable(() => JSONScalar, 'A JSON Schema that its input must fit.')
  inputSchema?: unknown

  @Nullable(() => [String], 'Whose members may schedule it; * is everyone.')
  groups?: string[] | null

  @Required(() => [WorkflowStepInput], '200 at most, with no cycle.')
  steps!: WorkflowStepInput[]

  @Nullable(() => InlineScheduleInput, "The workflow's own scheduled activity. Absent keeps it; null deletes it.")
  schedule?: InlineScheduleInput | null
}

@ObjectType({ description: 'The answer to `publishWorkflow`.', simpleResolvers: true })
export class WorkflowPayload extends Payload {
  @Nullable(() => Workflow, 'The version that was published.')
  workflow!: Workflow | null
}

@ArgsType()
class WorkflowArgs {
  @Required(() => String, "The workflow's code.")
  code!: string

  @Nullable(() => Int, 'Absent: the latest.')
  version?: number | null
}

@ArgsType()
class PublishWorkflowArgs extends SaveArgs {
  @Required(() => PublishWorkflowInput, 'The workflow.')
  input!: PublishWorkflowInput

  @Nullable(() => Int, 'Refused with CONFLICT when the latest version is another.')
  expectedVersion?: number | null
}

@Resolver()
export class WorkflowResolver {
  @Query(() => [Workflow], { description: 'The latest version of each workflow that the caller may use.' })
  workflows(@Ctx() { app, caller }: Context) {
    return listWorkflows(app, caller)
  }

  @Query(() => Workflow, { nullable: true, description: 'One version of a workflow. Null when the caller sees none.' })
  workflow(@Args(() => WorkflowArgs) args: WorkflowArgs, @Ctx() { app, caller }: Context) {
    return findWorkflow(app, caller, args)
  }

  @Mutation(() => WorkflowPayload, { description: 'Publishes the next version. Published versions never change.' })
  publishWorkflow(@Args(() => PublishWorkflowArgs) args: PublishWorkflowArgs, @Ctx() { app, caller }: Context) {
    return publishWorkflow(app, caller, args)
  }
}
