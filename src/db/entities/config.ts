// The rows that admission decides by. Every server keeps them all in memory (see ../config-cache.ts), so they are
// written only through `Ledger.saveConfig` and are never deleted. `changedIn` is the config version of that write.
import { Entity } from '@mikro-orm/core'
import type { ActionKind, ActionRequirement, NodeState, QuotaKind, Role } from '../../model/enums.js'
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
  @Required('json') gitRemotes!: { name: string; url: string }[]
  @Required('bigint') changedIn!: number
}

@Entity()
export class Calendar {
  @Key('text') code!: string
  @Required('text') name!: string
  @Required('json') spec!: CalendarSpec
  @Required('bigint') changedIn!: number
}

@Entity()
export class Endpoint {
  @Key('text') code!: string
  @Required('text') url!: string
  @Required('boolean') enabled!: boolean
  @Nullable('json') headers!: Headers | null
  @Required('json') events!: string[]
  @Required('int') price!: number
  @Nullable('int') ratePerMinute!: number | null
  @Required('json') groups!: string[]
  @Required('text') secret!: string
  @Nullable('text') oldSecret!: string | null
  @Nullable('timestamptz') oldSecretUntil!: number | null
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
  @Required('bigint') changedIn!: number
}

@Entity({ tableName: 'app_user' })
export class User {
  @Key('text') username!: string
  @Required('text') role!: Role
  @Required('json') groups!: string[]
  @Required('boolean') disabled!: boolean
  @Required('text') webhookSecret!: string
  @Nullable('text') oldSecret!: string | null
  @Nullable('timestamptz') oldSecretUntil!: number | null
  /** All that its wallet was ever given. The meter `spent:<username>` holds what it has spent. */
  @Required('bigint') credited!: number
  @Required('bigint') changedIn!: number
}

@Entity()
export class Agent {
  @Key('uuid') id!: string
  @Required('text') username!: string
  @Required('text') name!: string
  @Required('boolean') deleted!: boolean
  @Required('bigint') changedIn!: number
}

@Entity()
export class Token {
  @Key('uuid') id!: string
  @Required('text') hash!: string
  @Required('text') username!: string
  @Nullable('text') name!: string | null
  @Nullable('timestamptz') expiresAt!: number | null
  @Nullable('uuid') agentId!: string | null
  @Nullable('text') conversationId!: string | null
  @Required('boolean') public!: boolean
  @Required('boolean') readOnly!: boolean
  @Nullable('json') workerActions!: string[] | null
  @Nullable('json') producerProjects!: string[] | null
  @Required('boolean') revoked!: boolean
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
