import { Entity } from '@mikro-orm/core'
import type { Json } from '../../model/json.js'
import { Key, Nullable, Required } from './column.js'

/** A `schedule` or a `cancel` that was made in an application's transaction, until a server applies it. */
@Entity()
export class StoredCall {
  /** Among the calls of one key, it rises in commit order. */
  @Key('bigint') id!: number
  @Nullable('text') key!: string | null
  /** Null for a cancel. */
  @Nullable('text') action!: string | null
  @Nullable('json') input!: Json
  @Required('json') options!: Json
  @Required('int') bytes!: number
  @Required('timestamptz') madeAt!: number
  /** Why it could not be applied. Such a call is kept, and is tried again when this is cleared. */
  @Nullable('text') refusal!: string | null
}
