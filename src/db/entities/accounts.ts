import { Entity } from '@mikro-orm/core'
import type { ConfirmationStatus, ConfirmedOperation, UserErrorCode } from '../../model/enums.js'
import type { Json } from '../../model/json.js'
import { Key, Nullable, Required } from './column.js'

/** A shared count that a commit raises only if it stays under the ceiling that the decision assumed. */
@Entity()
export class Meter {
  @Key('text') key!: string
  @Required('bigint') value!: number
  @Nullable('bigint') ceiling!: number | null
}

/** One admitted firing, counted toward its owner's envelopes for a day. */
@Entity()
export class Reservation {
  @Key('uuid') runId!: string
  @Required('text') username!: string
  /** Set only where the firing counts toward the agent's envelope. */
  @Nullable('uuid') agentId!: string | null
  @Nullable('text') conversationId!: string | null
  @Required('boolean') notifies!: boolean
  @Required('timestamptz') at!: number
}

/** The attempts that an endpoint was sent in the last minute, as pairs of an instant and a count. */
@Entity()
export class EndpointRate {
  @Key('text') code!: string
  @Required('json') sent!: [at: number, count: number][]
}

@Entity()
export class WalletCredit {
  @Key('text') username!: string
  @Key('text') idempotencyKey!: string
  @Required('int') amount!: number
  @Required('timestamptz') at!: number
}

@Entity()
export class Confirmation {
  @Key('uuid') id!: string
  @Required('text') operation!: ConfirmedOperation
  @Required('uuid') activityId!: string
  @Required('int') revision!: number
  @Required('text') username!: string
  @Required('uuid') agentId!: string
  @Nullable('text') conversationId!: string | null
  @Nullable('json') input!: Json
  @Nullable('text') idempotencyKey!: string | null
  /** The run that a RETRY is about. */
  @Nullable('uuid') retryOf!: string | null
  /** A PENDING one reads as EXPIRED past `expiresAt`, and once its activity has a newer revision. */
  @Required('text') status!: ConfirmationStatus
  @Nullable('uuid') runId!: string | null
  @Required('timestamptz') expiresAt!: number
}

@Entity()
export class AuditEntry {
  @Key('uuid') id!: string
  @Required('timestamptz') at!: number
  @Required('text') username!: string
  @Nullable('uuid') agentId!: string | null
  @Required('text') operation!: string
  @Nullable('uuid') activityId!: string | null
  @Nullable('text') refused!: UserErrorCode | null
  @Nullable('json') changes!: Json
  /** The name of what it is about, where that is no activity. */
  @Nullable('text') subject!: string | null
  @Nullable('text') idempotencyKey!: string | null
}

/** The runs that a node's limiter has let in, some of which may have ended since. */
@Entity()
export class NodePlaces {
  @Key('text') path!: string
  /** The config version under which the list is whole. */
  @Required('bigint') countedIn!: number
  @Required('json') runIds!: string[]
}
