import { Args, Ctx, FieldResolver, Query, Resolver, Root, Subscription } from 'type-graphql'
import { type ActivityEventView, activityEvents } from '../../services/subscriptions/activity-events.js'
import { eventCursor } from '../../services/subscriptions/event-cursor.js'
import { notificationReceived } from '../../services/subscriptions/notification-received.js'
import { runEvents, type RunEventView } from '../../services/subscriptions/run-events.js'
import { ScheduledActivity } from '../activities/activity.js'
import type { Context } from '../context.js'
import { loadActivity, loadNotification, loadRun } from '../loaders.js'
import { Notification } from '../messages/notification.js'
import { Run } from '../runs/run.js'
import { ActivityEvent, ActivityEventsArgs } from './activity-event.js'
import { stillThere } from './removed.js'
import { RunEvent, RunEventsArgs } from './run-event.js'
import { StartArgs } from './start-args.js'

const CURSOR = { description: 'Subscribing with this as `after` resumes behind this event, on any server.' }

/** The stream yields slices of the log, which pipeline/fan-out.ts turns into events. */
const feedOf =
  <Arguments>(
    service: (
      app: Context['app'],
      caller: Context['caller'],
      args: Arguments,
      signal: AbortSignal,
    ) => Promise<AsyncIterable<unknown>>,
  ) =>
  ({ args, context }: { args: Arguments; context: Context }) =>
    service(context.app, context.caller, args, context.signal!())

@Resolver()
export class SubscriptionResolver {
  @Query(() => String, { description: 'Subscribing with this as `after` misses nothing that happens from now on.' })
  eventCursor(@Ctx() { app, caller }: Context) {
    return eventCursor(app, caller)
  }

  @Subscription(() => RunEvent, {
    description: 'Every change of a run, in commit order.',
    subscribe: feedOf(runEvents),
  })
  runEvents(@Root() event: unknown, @Args(() => RunEventsArgs) _args: RunEventsArgs) {
    return event
  }

  @Subscription(() => ActivityEvent, {
    description: "Every change of an activity's definition or state, in commit order.",
    subscribe: feedOf(activityEvents),
  })
  activityEvents(@Root() event: unknown, @Args(() => ActivityEventsArgs) _args: ActivityEventsArgs) {
    return event
  }

  @Subscription(() => Notification, {
    description: "Each of the caller's notifications, as it is stored.",
    subscribe: feedOf(notificationReceived),
  })
  async notificationReceived(
    @Root() { id }: { id: string },
    @Args(() => StartArgs) _args: StartArgs,
    @Ctx() context: Context,
  ) {
    return stillThere(await loadNotification(context, id))
  }
}

@Resolver(() => RunEvent)
export class RunEventResolver {
  @FieldResolver(() => String, CURSOR)
  cursor(@Root() { position }: RunEventView, @Ctx() { app }: Context) {
    return app.cursors.ofPosition(position)
  }

  @FieldResolver(() => Run, { description: 'The run as it is now, which may be later than this event.' })
  async run(@Root() { runId }: RunEventView, @Ctx() context: Context) {
    return stillThere(await loadRun(context, runId))
  }
}

@Resolver(() => ActivityEvent)
export class ActivityEventResolver {
  @FieldResolver(() => String, CURSOR)
  cursor(@Root() { position }: ActivityEventView, @Ctx() { app }: Context) {
    return app.cursors.ofPosition(position)
  }

  @FieldResolver(() => ScheduledActivity, {
    description: 'The activity as it is now, which may be later than this event.',
  })
  async activity(@Root() { activityId }: ActivityEventView, @Ctx() context: Context) {
    return stillThere(await loadActivity(context, activityId))
  }
}
