// Who may sign in. A server keeps those in use in memory (see ../credential-cache.ts), so they are written only through
// a unit of work's `credentials`.
import { Entity } from '@mikro-orm/core'
import type { Role } from '../../model/enums.js'
import { Key, Nullable, Required } from './column.js'

@Entity({ tableName: 'app_user' })
export class User {
  @Key('text') username!: string
  @Required('text') role!: Role
  @Required('json') groups!: string[]
  @Required('boolean') disabled!: boolean
  @Required('text') webhookSecret!: string
  @Nullable('text') oldSecret!: string | null
  @Nullable('timestamptz') oldSecretUntil!: number | null
}

@Entity()
export class Agent {
  @Key('uuid') id!: string
  @Required('text') username!: string
  @Required('text') name!: string
  @Required('boolean') deleted!: boolean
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
}
