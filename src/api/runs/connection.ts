import { Int, ObjectType, Root } from 'type-graphql'
import type { LivePage } from '../../services/live-page.js'
import { Required } from '../fields.js'
import { PageOfNodes } from '../paging.js'
import { Run } from './run.js'

@ObjectType({ description: 'A run with its place in the list.', simpleResolvers: true })
export class RunEdge {
  @Required(() => String, 'Pass it as `after` to read on from here.')
  cursor!: string

  @Required(() => Run, 'The run.')
  node!: Run
}

@ObjectType({ description: 'A page of runs.', simpleResolvers: true })
export class RunConnection extends PageOfNodes {
  @Required(() => [RunEdge], 'The runs, each with its cursor.')
  edges!: RunEdge[]

  @Required(() => [Run], 'The runs.')
  nodes!: Run[]

  @Required(() => Int, 'How many match on all pages. It is counted only when asked for.')
  totalCount(@Root() page: LivePage<unknown>) {
    return page.count()
  }

  @Required(() => String, 'Subscribing with this as `after` misses nothing that happened after the page was read.')
  eventCursor!: string
}
