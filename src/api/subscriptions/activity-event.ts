import { ArgsType, ObjectType } from 'type-graphql'
import { ScheduledActivityFilter } from '../activities/inputs.js'
import { ActivityEventType } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { DateTime } from '../scalars.js'
import { StartArgs } from './start-args.js'

@ObjectType({ description: "One change of an activity's definition or state.", simpleResolvers: true })
export class ActivityEvent {
  @Required(() => ActivityEventType, 'What happened.') type!: ActivityEventType
  @Required(() => DateTime, 'When it happened.') at!: number
}

@ArgsType()
export class ActivityEventsArgs extends StartArgs {
  @Nullable(() => ScheduledActivityFilter, 'An event is delivered when this matched before it or matches after it.')
  filter?: ScheduledActivityFilter
}
