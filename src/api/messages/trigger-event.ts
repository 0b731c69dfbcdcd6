import { Ctx, ID, Int, ObjectType, Root } from 'type-graphql'
import type { TriggerEvent as TriggerEventRow } from '../../db/entities/messages.js'
import { LIMITS } from '../../model/limits.js'
import { readEventStatuses, readRunsOfEvents } from '../../services/trigger-events/read.js'
import { type Context, defineLoader, ROW_BYTES } from '../context.js'
import { TriggerEventStatus } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Run } from '../runs/run.js'
import { DateTime, JSONScalar } from '../scalars.js'

const loadStatus = defineLoader(readEventStatuses)
const loadRuns = defineLoader(readRunsOfEvents, { bytesOf: () => LIMITS.pageSize * ROW_BYTES })

@ObjectType({
  description: 'A message from outside, which fires the activities that it matches.',
  simpleResolvers: true,
})
export class TriggerEvent {
  @Required(() => ID, 'The id that it was given when it was stored.')
  id!: string

  @Required(() => String, 'Where its producer says that it came from.')
  source!: string

  @Required(() => String, "Its producer's own id for it.")
  sourceEventId!: string

  @Nullable(() => String, 'What its producer says that it is.')
  type!: string | null

  @Nullable(() => JSONScalar, 'Its data.')
  payload!: unknown

  @Required(() => TriggerEventStatus, 'What became of it.')
  status(@Root() event: TriggerEventRow, @Ctx() context: Context) {
    return loadStatus(context, event)
  }

  @Required(() => Int, 'How often its producer has sent it.')
  deliveryCount!: number

  @Required(() => DateTime, 'When it first arrived.')
  receivedAt!: number

  @Required(() => [Run], 'The runs that it fired and the caller sees, oldest first, 1,000 at most.')
  runs(@Root() event: TriggerEventRow, @Ctx() context: Context) {
    return loadRuns(context, event.id)
  }
}
