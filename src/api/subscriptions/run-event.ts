import { ArgsType, ID, InputType, Int, ObjectType } from 'type-graphql'
import type { Json } from '../../model/json.js'
import { RunEventType } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { DateTime, JSONScalar } from '../scalars.js'
import { StartArgs } from './start-args.js'

@ObjectType({ description: 'One change of a run.', simpleResolvers: true })
export class RunEvent {
  @Required(() => RunEventType, 'What happened.') type!: RunEventType
  @Required(() => DateTime, 'When it happened.') at!: number
  @Required(() => ID, 'The run that changed.') runId!: string
  @Required(() => ID, "The run's activity.") activityId!: string
  @Required(() => DateTime, "The run's nominal time.") scheduledAt!: number
  @Required(() => Int, 'The number of the attempt, or 0 before the first.') attempt!: number
  @Nullable(() => JSONScalar, 'The log text of a LOG event, the progress of a PROGRESS event.') data!: Json
}

@InputType({ description: 'Fields combine with AND. An absent, null or empty field does not restrict.' })
export class RunEventFilter {
  @Nullable(() => ID, "Only this activity's runs.") scheduledActivityId?: string
  @Nullable(() => ID, 'Only this run, which may be a child run.') runId?: string
  @Nullable(() => String, 'This node and everything below it.') underNodePath?: string
  @Nullable(() => [RunEventType], 'Only events of these types.') types?: RunEventType[]
  @Nullable(() => Boolean, 'Also the events of workflow steps and fanned-out inputs.') includeChildren?: boolean
}

@ArgsType()
export class RunEventsArgs extends StartArgs {
  @Nullable(() => RunEventFilter, 'Which events to deliver. Those of all top-level runs by default.')
  filter?: RunEventFilter
}
