import { ArgsType, ID, InputType, Int } from 'type-graphql'
import { Access, QuotaKind, Role } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { PageArgs } from '../paging.js'
import { DateTime } from '../scalars.js'

@InputType({ description: 'A new user, or changes to one. An absent field keeps its value, and null resets it.' })
export class SaveUserInput {
  @Required(() => String, 'Which user.')
  username!: string

  @Nullable(() => Role, 'MEMBER by default.')
  role?: Role | null

  @Nullable(() => [String], 'Replaces its groups.')
  groups?: string[] | null

  @Nullable(() => Boolean, 'True revokes its tokens, and has what runs as it rejected.')
  disabled?: boolean | null
}

@InputType({ description: 'A token never has more rights than the caller that made it.' })
export class CreateTokenInput {
  @Nullable(() => String, 'Admins only. The caller by default.')
  username?: string | null

  @Nullable(() => String, 'What it is for.')
  name?: string | null

  @Nullable(() => DateTime, "When the caller's own token expires, by default and at the latest.")
  expiresAt?: number | null

  @Nullable(() => ID, 'It signs in this agent.')
  agentId?: string | null

  @Nullable(() => String, "With `agentId`: what it creates counts toward this conversation's quota.")
  conversationId?: string | null

  @Nullable(() => Boolean, 'For a public surface: every operation on activities and runs is refused.')
  public?: boolean | null

  @Nullable(() => Boolean, 'Every mutation is refused.')
  readOnly?: boolean | null

  @Nullable(() => [String], 'It may only work on runs of these remote actions.')
  workerActions?: string[] | null

  @Nullable(() => [String], 'It may only publish events to these projects.')
  producerProjects?: string[] | null
}

@InputType({ description: 'One limit of one envelope.' })
export class SetQuotaInput {
  @Nullable(() => String, 'Absent: the default of every member.')
  username?: string | null

  @Nullable(() => ID, "Absent: the user's own envelope.")
  agentId?: string | null

  @Required(() => QuotaKind, 'Which limit.')
  kind!: QuotaKind

  @Nullable(() => Int, 'Null is unlimited.')
  limit?: number | null
}

@ArgsType()
export class SetGrantArgs {
  @Required(() => ID, 'The activity to open to the agent.')
  activityId!: string

  @Required(() => ID, "One of the caller's agents.")
  agentId!: string

  @Nullable(() => Access, 'What the agent may do with it.')
  access?: Access | null
}

@ArgsType()
export class AnswerConfirmationArgs {
  @Required(() => ID, 'Which confirmation.')
  id!: string

  @Required(() => Boolean, 'True carries the request out, and false denies it.')
  approve!: boolean
}

@ArgsType()
export class CreditWalletArgs {
  @Required(() => String, 'Whose wallet.')
  username!: string

  @Required(() => Int, 'The credits to add, 1 at least.')
  amount!: number

  @Required(() => String, 'A second call with the same key and user adds nothing.')
  idempotencyKey!: string
}

@ArgsType()
export class AuditLogArgs extends PageArgs {
  @Nullable(() => ID, 'Only the entries about this activity.')
  activityId?: string | null
}
