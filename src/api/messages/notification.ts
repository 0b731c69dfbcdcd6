import { Args, Ctx, ID, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { Notification as NotificationRow } from '../../db/entities/messages.js'
import { listNotifications } from '../../services/notifications/list.js'
import type { Context } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { loadRun } from '../loaders.js'
import { PageArgs, PageOfNodes } from '../paging.js'
import { Run } from '../runs/run.js'
import { DateTime } from '../scalars.js'

@ObjectType({ description: 'A message for one user, from a notify activity or about a run.', simpleResolvers: true })
export class Notification {
  @Required(() => ID, 'Tells it from every other notification.')
  id!: string

  @Required(() => String, 'Pass it as `after` to `notificationReceived` to get the ones that came later.')
  cursor(@Root() notification: NotificationRow, @Ctx() { app }: Context) {
    return app.cursors.ofPosition(notification.position)
  }

  @Required(() => String, 'Its headline.')
  title!: string

  @Nullable(() => String, 'Its text.')
  message!: string | null

  @Nullable(() => String, 'An http or https link that goes with it.')
  url!: string | null

  @Nullable(() => Run, 'The run that it came from, while that is kept and the caller sees it.')
  run(@Root() notification: NotificationRow, @Ctx() context: Context) {
    return notification.runId && loadRun(context, notification.runId)
  }

  @Required(() => DateTime, 'When it was stored.')
  createdAt!: number
}

@ObjectType({ description: 'A page of notifications.', simpleResolvers: true })
export class NotificationConnection extends PageOfNodes {
  @Required(() => [Notification], 'The notifications.')
  nodes!: Notification[]

  @Required(() => String, 'Subscribing with this as `after` misses nothing that came after the page was read.')
  eventCursor!: string
}

@Resolver()
export class NotificationResolver {
  @Query(() => NotificationConnection, { description: "The caller's notifications, newest first." })
  notifications(@Args(() => PageArgs) args: PageArgs, @Ctx() { app, caller }: Context) {
    return listNotifications(app, caller, args)
  }
}
