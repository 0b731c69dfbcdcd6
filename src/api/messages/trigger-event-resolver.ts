import { Args, ArgsType, Ctx, InputType, Mutation, ObjectType, Query, Resolver } from 'type-graphql'
import { matchEvent } from '../../services/trigger-events/match.js'
import { publishEvent } from '../../services/trigger-events/publish.js'
import { findTriggerEvent } from '../../services/trigger-events/read.js'
import { ScheduledActivity } from '../activities/activity.js'
import type { Context } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { IdArgs } from '../id-args.js'
import { Payload } from '../payload.js'
import { JSONScalar } from '../scalars.js'
import { TriggerEvent } from './trigger-event.js'

@InputType({ description: 'A trigger event. With the same publisher, project, source and id, it is the same event.' })
export class PublishEventInput {
  @Required(() => String, 'The project whose activities it can fire.')
  projectCode!: string

  @Required(() => String, 'Where it came from.')
  source!: string

  @Required(() => String, 'Your own id for it, so that sending it again starts nothing twice.')
  sourceEventId!: string

  @Nullable(() => String, 'What it is.')
  type?: string | null

  @Nullable(() => JSONScalar, 'Its data, which `match` and templates read.')
  payload?: unknown
}

@ObjectType({ description: 'The answer to `publishEvent`.', simpleResolvers: true })
export class TriggerEventPayload extends Payload {
  @Nullable(() => TriggerEvent, 'The event as it is stored.')
  triggerEvent!: TriggerEvent | null

  @Required(() => Boolean, 'True when it had been published before.')
  deduplicated!: boolean
}

@ArgsType()
class EventArgs {
  @Required(() => PublishEventInput, 'The event.')
  input!: PublishEventInput
}

@Resolver()
export class TriggerEventResolver {
  @Query(() => TriggerEvent, {
    nullable: true,
    description: 'An event that the caller published, or that fired a run that it sees.',
  })
  triggerEvent(@Args(() => IdArgs) args: IdArgs, @Ctx() { app, caller }: Context) {
    return findTriggerEvent(app, caller, args)
  }

  @Query(() => [ScheduledActivity], {
    description: 'The activities that an event would match, disabled ones too. Stores nothing.',
  })
  matchEvent(@Args(() => EventArgs) args: EventArgs, @Ctx() { app, caller }: Context) {
    return matchEvent(app, caller, args)
  }

  @Mutation(() => TriggerEventPayload, { description: 'Stores an event, then fires the activities that it matches.' })
  publishEvent(@Args(() => EventArgs) args: EventArgs, @Ctx() { app, caller }: Context) {
    return publishEvent(app, caller, args)
  }
}
