import { Entity } from '@mikro-orm/core'
import type { Json } from '../../model/json.js'
import { Key, Nullable, Required } from './column.js'

@Entity()
export class Notification {
  @Key('uuid') id!: string
  @Required('text') username!: string
  /** The position of its event in the log, which is its cursor and its order. */
  @Required('bigint') position!: number
  @Required('text') title!: string
  @Nullable('text') message!: string | null
  @Nullable('text') url!: string | null
  @Nullable('uuid') runId!: string | null
  @Required('timestamptz') createdAt!: number
}

@Entity()
export class TriggerEvent {
  @Key('uuid') id!: string
  @Required('text') publisher!: string
  /** An admin or a producer's token published it, so it reaches more than its publisher's activities. */
  @Required('boolean') reachesAll!: boolean
  /** A digest of its publisher, project, source and id: the same digest is the same event. */
  @Required('text') identity!: string
  @Required('text') projectCode!: string
  @Required('text') source!: string
  @Required('text') sourceEventId!: string
  @Nullable('text') type!: string | null
  @Nullable('json') payload!: Json
  /** About the size of its payload. */
  @Required('int') bytes!: number
  @Required('boolean') matched!: boolean
  /** A published step waits for events of its source, so it is indexed for the waits that begin later. */
  @Nullable('boolean') isAwaited!: boolean | null
  @Nullable('boolean') endedWait!: boolean | null
  @Required('int') deliveryCount!: number
  @Required('timestamptz') receivedAt!: number
}

/** An activity that an event may fire, from the event's matching until that is decided. */
@Entity()
export class TriggerMatch {
  @Key('bigint') arrival!: number
  @Key('uuid') activityId!: string
  @Required('uuid') eventId!: string
}
