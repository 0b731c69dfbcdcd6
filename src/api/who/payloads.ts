import { ObjectType } from 'type-graphql'
import { Nullable } from '../fields.js'
import { Payload } from '../payload.js'
import { Run } from '../runs/run.js'
import { Agent, Confirmation, Token, User } from './types.js'

@ObjectType({ description: 'The answer to a change of a user, its quotas or its wallet.', simpleResolvers: true })
export class UserPayload extends Payload {
  @Nullable(() => User, "Null when refused, or when every member's default was set.")
  user!: User | null
}

@ObjectType({ description: 'The answer to making or deleting an agent.', simpleResolvers: true })
export class AgentPayload extends Payload {
  @Nullable(() => Agent, 'Null when refused.')
  agent!: Agent | null
}

@ObjectType({ description: '`secret` comes back only when it is new.', simpleResolvers: true })
export class TokenPayload extends Payload {
  @Nullable(() => Token, 'Null when refused.')
  token!: Token | null

  @Nullable(() => String, 'What goes after `Bearer`. Only its hash is kept, so it cannot be shown again.')
  secret!: string | null
}

@ObjectType({ description: 'The answer to `rotateWebhookSecret`.', simpleResolvers: true })
export class WebhookSecretPayload extends Payload {
  @Nullable(() => String, 'The new secret. Null when refused.')
  secret!: string | null
}

@ObjectType({ description: 'The outcome of answering a confirmation.', simpleResolvers: true })
export class ConfirmationPayload extends Payload {
  @Nullable(() => Confirmation, 'Null when refused.')
  confirmation!: Confirmation | null

  @Nullable(() => Run, 'The run that an approved RUN_NOW or RETRY fired.')
  run!: unknown
}
