import type { GraphQLResolveInfo } from 'graphql'
import { Args, ArgsType, Ctx, Info, Int, Query, Resolver } from 'type-graphql'
import { explain } from '../../services/activities/explain.js'
import { listActivities } from '../../services/activities/list.js'
import { previewSchedule } from '../../services/activities/preview.js'
import { findActivity } from '../../services/activities/read.js'
import { listUpcomingOccurrences } from '../../services/activities/upcoming.js'
import { serverTime } from '../../services/server-time.js'
import type { Context } from '../context.js'
import { ScheduledActivityOrder } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { IdArgs } from '../id-args.js'
import { PageArgs } from '../paging.js'
import { DateTime } from '../scalars.js'
import { selectsAny } from '../selects.js'
import { ScheduledActivity } from './activity.js'
import { ScheduledActivityConnection } from './connection.js'
import { ScheduledActivityFilter } from './inputs.js'
import { Explanation, UpcomingOccurrence } from './occurrence.js'
import { PreviewSchedulePayload } from './payloads.js'
import { PreviewScheduleInput } from './schedule-inputs.js'

@ArgsType()
class ListArgs extends PageArgs {
  @Nullable(() => ScheduledActivityFilter, 'Which activities. Absent: all that are not deleted.')
  filter?: ScheduledActivityFilter | null

  @Nullable(() => ScheduledActivityOrder, 'NEWEST by default.')
  orderBy?: ScheduledActivityOrder | null
}

@ArgsType()
class PreviewArgs {
  @Required(() => PreviewScheduleInput, 'The schedule, and which of its occurrences to show.')
  input!: PreviewScheduleInput
}

@ArgsType()
class ExplainArgs extends IdArgs {
  @Required(() => DateTime, 'The answer is for the latest occurrence in the minute up to this instant.')
  at!: number
}

@ArgsType()
class UpcomingOccurrencesArgs {
  @Required(() => DateTime, 'The last instant to include.')
  until!: number

  @Nullable(() => Int, 'How many to return: 50 by default, 1,000 at most.')
  first?: number | null

  @Nullable(() => ScheduledActivityFilter, 'Whose occurrences. Absent: those of every activity.')
  filter?: ScheduledActivityFilter | null
}

@Resolver()
export class ActivityQueries {
  @Query(() => ScheduledActivity, {
    nullable: true,
    description: 'One activity, deleted or not. Null when the caller sees none with that id.',
  })
  scheduledActivity(@Args(() => IdArgs) args: IdArgs, @Ctx() { app, caller }: Context) {
    return findActivity(app, caller, args)
  }

  @Query(() => ScheduledActivityConnection, {
    description: 'Newest first unless `orderBy` says otherwise. 50 a page by default, 1,000 at most.',
  })
  scheduledActivities(
    @Args(() => ListArgs) args: ListArgs,
    @Ctx() { app, caller }: Context,
    @Info() info: GraphQLResolveInfo,
  ) {
    return listActivities(app, caller, args, selectsAny(info, ['definition', 'attributesJson']))
  }

  @Query(() => PreviewSchedulePayload, { description: 'What a schedule would do, without saving it.' })
  previewSchedule(@Args(() => PreviewArgs) args: PreviewArgs, @Ctx() { app, caller }: Context) {
    return previewSchedule(app, caller, args)
  }

  @Query(() => Explanation, { nullable: true, description: 'Why an activity did or did not run at an instant.' })
  explain(@Args(() => ExplainArgs) args: ExplainArgs, @Ctx() { app, caller }: Context) {
    return explain(app, caller, args)
  }

  @Query(() => [UpcomingOccurrence], { description: "What comes next across the caller's activities, earliest first." })
  upcomingOccurrences(
    @Args(() => UpcomingOccurrencesArgs) args: UpcomingOccurrencesArgs,
    @Ctx() { app, caller }: Context,
  ) {
    return listUpcomingOccurrences(app, caller, args)
  }

  @Query(() => DateTime, {
    description: 'The time on the clock that fires activities. Count down from this, not from your own.',
  })
  serverTime(@Ctx() { app, caller }: Context) {
    return serverTime(app, caller)
  }
}
