import { ArgsType, ID, InputType, Int } from 'type-graphql'
import { Access, QuotaKind, Role } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { PageArgs } from '../paging.js'
import { SaveArgs } from '../save-args.js'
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

  @Nullable(() => Boolean, 'For a public surface: only `me` and `serverTime` are allowed.')
  public?: boolean | null

  @Nullable(() => Boolean, 'Every mutation is refused.')
  readOnly?: boolean | null

  @Nullable(() => [String], 'It may only work on runs of these remote actions.')
  workerActions?: string[] | null

  @Nullable(() => [String], 'It may only publish events to these projects.')
  producerProjects?: string[] | null
}

@InputType()
abstract class EnvelopeInput {
  @Nullable(() => String, 'Absent: the default of every member.')
  username?: string | null

  @Nullable(() => ID, "Absent: the user's own envelope.")
  agentId?: string | null
}

@InputType({ description: 'One limit of one envelope.' })
export class SetQuotaInput extends EnvelopeInput {
  @Required(() => QuotaKind, 'Which limit.')
  kind!: QuotaKind

  @Nullable(() => Int, 'Null is unlimited.')
  limit?: number | null
}

@InputType({ description: 'One limit.' })
export class QuotaLimitInput {
  @Required(() => QuotaKind, 'Which limit.')
  kind!: QuotaKind

  @Nullable(() => Int, 'Null is unlimited.')
  limit?: number | null
}

@InputType({ description: 'Several limits of one envelope.' })
export class SetQuotasInput extends EnvelopeInput {
  @Required(() => [QuotaLimitInput], 'The kinds that are left out keep their limits.')
  limits!: QuotaLimitInput[]
}

@ArgsType()
export class SaveUserArgs extends SaveArgs {
  @Required(() => SaveUserInput, 'The user.')
  input!: SaveUserInput
}

@ArgsType()
export class UsersArgs extends PageArgs {
  @Nullable(() => String, 'A part of the username, in any letter case.')
  search?: string | null
}

@ArgsType()
export class CreateTokenArgs {
  @Required(() => CreateTokenInput, 'Whose it is, and what narrows it.')
  input!: CreateTokenInput

  @Nullable(() => String, 'A second call with the same key revokes the token of the first, whose answer was lost.')
  idempotencyKey?: string | null
}

@ArgsType()
export class CreateAgentArgs {
  @Required(() => String, 'What to call it.')
  name!: string

  @Nullable(() => String, 'A second call with the same key returns the first agent.')
  idempotencyKey?: string | null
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

  @Nullable(() => String, 'Only the entries with exactly this `subject`.')
  subject?: string | null

  @Nullable(() => String, 'Only the calls of this user and its agents.')
  username?: string | null

  @Nullable(() => String, 'Only the calls of this mutation.')
  operation?: string | null

  @Nullable(() => Boolean, 'Only the calls that were refused, or only the others.')
  refused?: boolean | null
}
