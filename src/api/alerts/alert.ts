import { Args, ArgsType, Ctx, FieldResolver, ID, Int, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { ActivityView } from '../../db/activity-view.js'
import type { Alert as AlertRow } from '../../db/entities/alerts.js'
import { listAlerts, readOpenAlerts } from '../../services/alerts/list.js'
import type { LivePage } from '../../services/live-page.js'
import { ScheduledActivity } from '../activities/activity.js'
import { type Context, defineLoader } from '../context.js'
import { AlertKind } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { loadActivity, loadRun } from '../loaders.js'
import { PageArgs, PageOfNodes } from '../paging.js'
import { Run } from '../runs/run.js'
import { DateTime } from '../scalars.js'

const loadOpenAlerts = defineLoader(readOpenAlerts)

@ObjectType({
  description: 'Something that is wrong with an activity. It opens once, and resolves once.',
  simpleResolvers: true,
})
export class Alert {
  @Required(() => ID, "Tells it from every other alert. It is PagerDuty's `dedup_key`.")
  id!: string

  @Required(() => AlertKind, 'What is wrong. An activity has at most one open alert of a kind.')
  kind!: AlertKind

  @Required(() => ScheduledActivity, 'The activity as it is now.')
  activity(@Root() alert: AlertRow, @Ctx() context: Context) {
    return loadActivity(context, alert.activityId)
  }

  @Nullable(() => Run, 'The run that opened it, while that is kept.')
  run(@Root() alert: AlertRow, @Ctx() context: Context) {
    return alert.runId && loadRun(context, alert.runId)
  }

  @Required(() => String, 'What had happened when it opened.')
  message!: string

  @Required(() => DateTime, 'When it opened.')
  openedAt!: number

  @Nullable(() => DateTime, 'Null while it is open.')
  resolvedAt!: number | null
}

@ObjectType({ description: 'A page of alerts.', simpleResolvers: true })
export class AlertConnection extends PageOfNodes {
  @Required(() => [Alert], 'The alerts.')
  nodes!: Alert[]

  @Required(() => Int, 'How many match on all pages. It is counted only when asked for.')
  totalCount(@Root() page: LivePage<unknown>) {
    return page.count()
  }

  @Required(() => String, 'Subscribing to `activityEvents` with this as `after` misses no later change of an alert.')
  eventCursor!: string
}

@ArgsType()
class AlertsArgs extends PageArgs {
  @Nullable(() => Boolean, 'Only open ones, or only resolved ones.')
  open?: boolean | null

  @Nullable(() => ID, "Only this activity's.")
  scheduledActivityId?: string | null

  @Nullable(() => String, 'Only those of this node and everything below it.')
  underNodePath?: string | null
}

@Resolver(() => ScheduledActivity)
export class AlertResolver {
  @Query(() => AlertConnection, { description: 'The alerts of the activities that the caller sees, newest first.' })
  alerts(@Args(() => AlertsArgs) args: AlertsArgs, @Ctx() { app, caller }: Context) {
    return listAlerts(app, caller, args)
  }

  @FieldResolver(() => [Alert], { description: 'Its alerts that have not resolved, oldest first.' })
  openAlerts(@Root() { state }: ActivityView, @Ctx() context: Context) {
    return state.alerts === null ? [] : loadOpenAlerts(context, state.id)
  }
}
