import { Args, ArgsType, Ctx, Mutation, Resolver } from 'type-graphql'
import { applyActivities } from '../../services/activities/apply.js'
import { backfill } from '../../services/activities/backfill.js'
import { createActivity } from '../../services/activities/create.js'
import { deleteActivity } from '../../services/activities/delete.js'
import { setEnabledMany } from '../../services/activities/set-enabled-many.js'
import { setEnabled } from '../../services/activities/set-enabled.js'
import { skipOccurrence } from '../../services/activities/skip-occurrence.js'
import { updateActivity } from '../../services/activities/update.js'
import { BulkArgs, BulkPayload } from '../bulk.js'
import type { Context } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { IdArgs } from '../id-args.js'
import { DateTime } from '../scalars.js'
import { ApplyScheduledActivitiesInput } from './apply-input.js'
import { CreateScheduledActivityInput, ScheduledActivityFilter, UpdateScheduledActivityInput } from './inputs.js'
import { ApplyPayload, BackfillPayload, ScheduledActivityPayload } from './payloads.js'

@ArgsType()
class CreateArgs {
  @Required(() => CreateScheduledActivityInput, 'Its definition.')
  input!: CreateScheduledActivityInput

  @Nullable(() => String, 'A second call with the same key returns the first activity, and changes nothing.')
  idempotencyKey?: string | null
}

@ArgsType()
class UpdateArgs extends IdArgs {
  @Required(() => UpdateScheduledActivityInput, 'What to change.')
  input!: UpdateScheduledActivityInput
}

@ArgsType()
class SetEnabledArgs extends IdArgs {
  @Required(() => Boolean, 'Whether its schedule should fire.')
  enabled!: boolean

  @Nullable(() => DateTime, 'With `enabled: false`: when to enable it again.')
  until?: number | null

  @Nullable(() => String, 'Why, for whoever looks later.')
  note?: string | null
}

@ArgsType()
class SetEnabledManyArgs extends BulkArgs {
  @Required(() => ScheduledActivityFilter, 'Which activities.')
  filter!: ScheduledActivityFilter

  @Required(() => Boolean, 'Whether their schedules should fire.')
  enabled!: boolean

  @Nullable(() => DateTime, 'With `enabled: false`: when to enable them again.')
  until?: number | null

  @Nullable(() => String, 'Why, for whoever looks later.')
  note?: string | null
}

@ArgsType()
class ApplyArgs {
  @Required(() => ApplyScheduledActivitiesInput, 'The activities, and what to prune.')
  input!: ApplyScheduledActivitiesInput
}

@ArgsType()
class SkipOccurrenceArgs extends IdArgs {
  @Required(() => DateTime, "The occurrence's nominal time, as `upcoming` gives it.")
  at!: number

  @Nullable(() => Boolean, 'False takes the mark back.', true)
  skip?: boolean | null
}

@ArgsType()
class BackfillArgs extends IdArgs {
  @Required(() => DateTime, 'The first instant of the range.')
  from!: number

  @Required(() => DateTime, 'The last instant of the range.')
  to!: number

  @Nullable(() => Boolean, 'Only counts.', false)
  dryRun?: boolean | null
}

@Resolver()
export class ActivityMutations {
  @Mutation(() => ScheduledActivityPayload, { description: 'Creates an activity, which fires from now on.' })
  createScheduledActivity(@Args(() => CreateArgs) args: CreateArgs, @Ctx() { app, caller }: Context) {
    return createActivity(app, caller, args)
  }

  @Mutation(() => ScheduledActivityPayload, {
    description: 'Makes a new revision, unless nothing differs. Runs that were already fired keep theirs.',
  })
  updateScheduledActivity(@Args(() => UpdateArgs) args: UpdateArgs, @Ctx() { app, caller }: Context) {
    return updateActivity(app, caller, args)
  }

  @Mutation(() => ScheduledActivityPayload, {
    description: 'Retires the activity. Its runs stay, queued ones are cancelled, running ones finish.',
  })
  deleteScheduledActivity(@Args(() => IdArgs) args: IdArgs, @Ctx() { app, caller }: Context) {
    return deleteActivity(app, caller, args)
  }

  @Mutation(() => ScheduledActivityPayload, {
    description: 'Enables or disables an activity. What it misses while disabled is never caught up.',
  })
  setEnabled(@Args(() => SetEnabledArgs) args: SetEnabledArgs, @Ctx() { app, caller }: Context) {
    return setEnabled(app, caller, args)
  }

  @Mutation(() => BulkPayload, {
    description:
      'Enables or disables the activities that the filter takes. It shortens no pause, and passes over exhausted ones.',
  })
  setEnabledMany(@Args(() => SetEnabledManyArgs) args: SetEnabledManyArgs, @Ctx() { app, caller }: Context) {
    return setEnabledMany(app, caller, args)
  }

  @Mutation(() => ApplyPayload, {
    description:
      'Creates or replaces up to 1,000 activities by node path and key, and entries of the catalog, all or nothing.',
  })
  applyScheduledActivities(@Args(() => ApplyArgs) args: ApplyArgs, @Ctx() { app, caller }: Context) {
    return applyActivities(app, caller, args)
  }

  @Mutation(() => ScheduledActivityPayload, {
    description: 'Marks one future occurrence to be skipped; `skip: false` takes the mark back.',
  })
  skipOccurrence(@Args(() => SkipOccurrenceArgs) args: SkipOccurrenceArgs, @Ctx() { app, caller }: Context) {
    return skipOccurrence(app, caller, args)
  }

  @Mutation(() => BackfillPayload, {
    description:
      'Queues the occurrences from `from` to `to`, both included, that never ran, oldest first, 1,000 at most.',
  })
  backfill(@Args(() => BackfillArgs) args: BackfillArgs, @Ctx() { app, caller }: Context) {
    return backfill(app, caller, args)
  }
}
