import { Ctx, ID, Int, ObjectType, Root } from 'type-graphql'
import { ScheduledActivity } from '../activities/activity.js'
import type { Context } from '../context.js'
import { Access, ConfirmationStatus, ConfirmedOperation, QuotaKind, Role, UserErrorCode } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { loadActivity, loadConfirmationInput } from '../loaders.js'
import { PageOfNodes } from '../paging.js'
import { DateTime, JSONScalar } from '../scalars.js'

@ObjectType({ description: 'How much of one quota is in use.', simpleResolvers: true })
export class QuotaUse {
  @Required(() => QuotaKind, 'What it counts.')
  kind!: QuotaKind

  @Required(() => Int, 'The count now. Fires are those of the last 24 hours.')
  used!: number

  @Nullable(() => Int, 'Null is unlimited.')
  limit!: number | null
}

@ObjectType({ description: 'The limit of one kind of quota.', simpleResolvers: true })
export class QuotaLimit {
  @Required(() => QuotaKind, 'What it counts.')
  kind!: QuotaKind

  @Nullable(() => Int, 'Null is unlimited.')
  limit!: number | null
}

@ObjectType({ description: 'A program that acts for a user, with narrower rights.', simpleResolvers: true })
export class Agent {
  @Required(() => ID, 'What tokens, grants and quotas name it by.')
  id!: string

  @Required(() => String, 'What its user calls it.')
  name!: string
}

@ObjectType({ description: "An agent's right to one activity.", simpleResolvers: true })
export class Grant {
  @Required(() => Agent, 'Who holds it.')
  agent!: Agent

  @Required(() => Access, 'What it allows.')
  access!: Access
}

@ObjectType({ description: 'A credential, without its secret.', simpleResolvers: true })
export class Token {
  @Required(() => ID, 'What `revokeToken` takes.')
  id!: string

  @Nullable(() => String, 'What it is for.')
  name!: string | null

  @Nullable(() => DateTime, 'Null: it lasts until it is revoked.')
  expiresAt!: number | null

  @Nullable(() => ID, 'The agent that it signs in.')
  agentId!: string | null

  @Nullable(() => String, "The agent's conversation that it belongs to.")
  conversationId!: string | null

  @Required(() => Boolean, 'Whether it is for a public surface.')
  public!: boolean

  @Required(() => Boolean, 'Whether every mutation is refused.')
  readOnly!: boolean

  @Nullable(() => [String], "On a worker's token, the actions that it may work on.")
  workerActions!: string[] | null

  @Nullable(() => [String], "On a producer's token, the projects that it may publish events to.")
  producerProjects!: string[] | null
}

@ObjectType({ description: 'Somebody who schedules.', simpleResolvers: true })
export class User {
  @Required(() => String, 'Its unique name. The user of a JWT is `jwt:<sub>`.')
  username!: string

  @Required(() => Role, 'What it may do.')
  role!: Role

  @Required(() => [String], 'The groups that it belongs to.')
  groups!: string[]

  @Required(() => Boolean, 'A disabled user cannot sign in, and what runs as it is rejected.')
  disabled!: boolean
}

@ObjectType({ description: 'Who the token of this request signs in.', simpleResolvers: true })
export class Caller {
  @Required(() => User, 'The user, or the one that the agent acts for.')
  user!: User

  @Nullable(() => Agent, "Set for an agent's token.")
  agent!: Agent | null

  @Nullable(() => ID, 'The token of this request. Null for a JWT.')
  tokenId!: string | null

  @Required(() => [String], 'The queries, mutations and subscriptions that this token may call.')
  operations!: string[]

  @Nullable(() => String, "Signs this user's requests to inline URLs. Null for an agent or a restricted token.")
  webhookSecret!: string | null
}

@ObjectType({ description: "An agent's request that its user must approve.", simpleResolvers: true })
export class Confirmation {
  @Required(() => ID, 'What `answerConfirmation` takes.')
  id!: string

  @Required(() => ConfirmedOperation, 'What the agent asked for.')
  operation!: ConfirmedOperation

  @Nullable(() => JSONScalar, 'The input that the agent asked to run with.')
  input(@Root() { id }: { id: string }, @Ctx() context: Context) {
    return loadConfirmationInput(context, id)
  }

  @Required(() => ConfirmationStatus, 'Where it stands.')
  status!: ConfirmationStatus

  @Required(() => DateTime, 'When the time to answer ends.')
  expiresAt!: number
}

@ObjectType({ description: 'The record of one mutation, done or refused.', simpleResolvers: true })
export class AuditEntry {
  @Required(() => ID, 'Unique, and rising with time.')
  id!: string

  @Required(() => DateTime, 'When it was called.')
  at!: number

  @Required(() => String, 'Who called it.')
  username!: string

  @Nullable(() => ID, 'Set when an agent called it for that user.')
  agentId!: string | null

  @Required(() => String, "The mutation's name.")
  operation!: string

  @Nullable(() => ID, 'The activity that it was about.')
  activityId!: string | null

  @Nullable(() => ScheduledActivity, 'That activity as it is now, where the caller sees it.')
  activity(@Root() { activityId }: Pick<AuditEntry, 'activityId'>, @Ctx() context: Context) {
    return activityId && loadActivity(context, activityId)
  }

  @Nullable(
    () => String,
    "What else it was about: a user, also for its tokens, quotas and wallet; an agent's name; or a code or path in the catalog.",
  )
  subject!: string | null

  @Nullable(() => UserErrorCode, 'The error code of a refused operation.')
  refused!: UserErrorCode | null

  @Nullable(() => JSONScalar, 'What it changed. Never a secret, a header value or the text of a message.')
  changes!: unknown
}

@ObjectType({ description: 'A page of users, by name.', simpleResolvers: true })
export class UserConnection extends PageOfNodes {
  @Required(() => [User], 'The users of this page.')
  nodes!: User[]
}

@ObjectType({ description: 'A page of the audit log, newest first.', simpleResolvers: true })
export class AuditEntryConnection extends PageOfNodes {
  @Required(() => [AuditEntry], 'The entries of this page.')
  nodes!: AuditEntry[]
}
