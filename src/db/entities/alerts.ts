import { Entity } from '@mikro-orm/core'
import type { AlertEventType } from '../../model/endpoint-message.js'
import type { AlertKind } from '../../model/enums.js'
import { Key, Nullable, Required } from './column.js'

/** Opened and resolved under its activity's lock. The activity's state names those that are open. */
@Entity()
export class Alert {
  @Key('uuid') id!: string
  @Required('uuid') activityId!: string
  @Required('text') kind!: AlertKind
  @Nullable('uuid') runId!: string | null
  /** Of NO_WORKER: the action that nobody offers. */
  @Nullable('text') action!: string | null
  @Required('text') message!: string
  /** Those that were to hear of its opening, and so hear of its end. */
  @Required('json') endpoints!: string[]
  @Required('timestamptz') openedAt!: number
  @Nullable('timestamptz') resolvedAt!: number | null
}

/** A message that an endpoint has yet to take. */
@Entity()
export class AlertDelivery {
  /** The database numbers them. One activity's messages go to one endpoint in this order. */
  @Key('bigint') position!: number
  @Required('uuid') alertId!: string
  @Required('uuid') activityId!: string
  @Required('text') endpoint!: string
  @Required('text') type!: AlertEventType
  /** Rises with each claim, so it is the fencing token too. */
  @Required('int') attempt!: number
  /** After an attempt that failed: when it did, and when the next may start. */
  @Nullable('timestamptz') triedAt!: number | null
  @Nullable('timestamptz') readyAt!: number | null
  /** The server that is sending it. */
  @Nullable('uuid') serverId!: string | null
}

/** The actions that a remote worker asks for, and when it last showed that it lives. */
@Entity()
export class Offer {
  /** A digest of the worker and its actions, since workers with different actions may share a token. */
  @Key('text') id!: string
  @Required('text') worker!: string
  @Required('jsonb') actions!: string[]
  @Required('timestamptz') seenAt!: number
}
