// The rows that admission decides by. Every server keeps them all in memory (see ../config-cache.ts), so they are
// written only through `UnitOfWork.saveConfig` and are never removed: `deleted` tells the other servers of a deletion.
// `changedIn` is the config version of the write.
import { Entity } from '@mikro-orm/core'
import type { ActionKind, ActionRequirement, EndpointFormat, NodeState, QuotaKind } from '../../model/enums.js'
import type { Headers } from '../../model/headers.js'
import type { Json } from '../../model/json.js'
import type { Step } from '../../model/target.js'
import type { CalendarSpec } from '../../time/calendar.js'
import { Key, Nullable, Required } from './column.js'

@Entity()
export class ProjectNode {
  @Key('text') path!: string
  @Required('text') name!: string
  @Required('text') state!: NodeState
  @Nullable('int') maxRunning!: number | null
  @Nullable('int') maxQueued!: number | null
  @Required('json') groups!: string[]
  @Required('json') alertTo!: string[]
  @Required('json') gitRemotes!: { name: string; url: string }[]
  @Required('bigint') changedIn!: number
}

@Entity()
export class Calendar {
  @Key('text') code!: string
  @Required('text') name!: string
  @Required('json') spec!: CalendarSpec
  @Required('boolean') deleted = false
  @Required('bigint') changedIn!: number
}

@Entity()
export class Endpoint {
  @Key('text') code!: string
  @Required('text') url!: string
  @Required('text') format!: EndpointFormat
  @Nullable('text') routingKey!: string | null
  @Required('boolean') enabled!: boolean
  @Nullable('json') headers!: Headers | null
  @Required('json') events!: string[]
  @Required('int') price!: number
  @Nullable('int') ratePerMinute!: number | null
  @Required('json') groups!: string[]
  @Required('text') secret!: string
  @Nullable('text') oldSecret!: string | null
  @Nullable('timestamptz') oldSecretUntil!: number | null
  @Required('boolean') deleted = false
  @Required('bigint') changedIn!: number
}

@Entity()
export class Action {
  @Key('text') code!: string
  @Required('text') kind!: ActionKind
  @Nullable('text') description!: string | null
  @Nullable('json') inputSchema!: Json
  @Required('json') requires!: ActionRequirement[]
  @Required('boolean') deprecated!: boolean
  @Required('json') groups!: string[]
  /** It came from a config module, and no server declares it any more. */
  @Required('boolean') retired!: boolean
  @Required('bigint') changedIn!: number
}

@Entity()
export class Workflow {
  @Key('text') code!: string
  @Key('int') version!: number
  @Nullable('text') name!: string | null
  @Nullable('json') inputSchema!: Json
  @Required('json') groups!: string[]
  @Required('json') steps!: Step[]
  @Required('timestamptz') publishedAt!: number
  @Required('boolean') deleted = false
  @Required('bigint') changedIn!: number
}

@Entity()
export class Quota {
  /** See `quotaSubject`. */
  @Key('text') subject!: string
  @Key('text') kind!: QuotaKind
  /** Null is unlimited. */
  @Nullable('int') maximum!: number | null
  @Required('bigint') changedIn!: number
}
