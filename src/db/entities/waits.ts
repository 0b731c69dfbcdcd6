import { Entity } from '@mikro-orm/core'
import type { Json } from '../../model/json.js'
import { Key, Nullable, Required } from './column.js'

/** A waiting run whose kind is to check whether what it waits for has come. */
@Entity()
export class WaitCheck {
  /** That of the trigger event which may be for it, or 0 for a wait that has just begun. */
  @Key('bigint') arrival!: number
  @Key('uuid') runId!: string
  @Required('uuid') activityId!: string
}

/** A `waitForEvent` step while it waits. Events find it as they find an `onEvent` activity. */
@Entity()
export class EventWait {
  /** Its run's. */
  @Key('uuid') id!: string
  @Required('uuid') activityId!: string
  @Required('text') owner!: string
  @Required('text') eventKey!: string
  @Nullable('jsonb') eventMatch!: Json
}

/** What an `approval` step asks. It outlives the wait, so that a late answer hears what came of it. */
@Entity()
export class Approval {
  /** Its run's. */
  @Key('uuid') id!: string
  @Required('uuid') activityId!: string
  @Required('text') title!: string
  @Required('jsonb') groups!: string[]
  @Required('timestamptz') requestedAt!: number
  @Required('timestamptz') expiresAt!: number
  @Nullable('timestamptz') closedAt!: number | null
  /** The answer in words, like "approved by ana". */
  @Nullable('text') outcome!: string | null
}
