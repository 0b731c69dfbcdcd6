import { Int, ObjectType, Root } from 'type-graphql'
import type { LivePage } from '../../services/live-page.js'
import { Required } from '../fields.js'
import { PageOfNodes } from '../paging.js'
import { ScheduledActivity } from './activity.js'

@ObjectType({ description: 'An activity with its place in the list.', simpleResolvers: true })
export class ScheduledActivityEdge {
  @Required(() => String, 'Pass it as `after` to read on from here.')
  cursor!: string

  @Required(() => ScheduledActivity, 'The activity.')
  node!: ScheduledActivity
}

@ObjectType({ description: 'A page of activities.', simpleResolvers: true })
export class ScheduledActivityConnection extends PageOfNodes {
  @Required(() => [ScheduledActivityEdge], 'The activities, each with its cursor.')
  edges!: ScheduledActivityEdge[]

  @Required(() => [ScheduledActivity], 'The activities.')
  nodes!: ScheduledActivity[]

  @Required(() => Int, 'How many match on all pages. It is counted only when asked for.')
  totalCount(@Root() page: LivePage<unknown>) {
    return page.count()
  }

  @Required(() => String, 'Subscribing with this as `after` misses nothing that happened after the page was read.')
  eventCursor!: string
}
