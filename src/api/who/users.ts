import { Arg, Args, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql'
import type { User as UserRow } from '../../db/entities/credentials.js'
import { listAuditEntries } from '../../services/audit/list.js'
import { listDefaultQuotas } from '../../services/quotas/defaults.js'
import { setQuota, setQuotas } from '../../services/quotas/set.js'
import { createToken } from '../../services/tokens/create.js'
import { revokeToken } from '../../services/tokens/revoke.js'
import { listUsers } from '../../services/users/list.js'
import { me } from '../../services/users/me.js'
import { rotateWebhookSecret } from '../../services/users/rotate-webhook-secret.js'
import { saveUser } from '../../services/users/save.js'
import { creditWallet } from '../../services/wallets/credit.js'
import type { Context } from '../context.js'
import {
  AuditLogArgs,
  CreateTokenArgs,
  CreditWalletArgs,
  SaveUserArgs,
  SetQuotaInput,
  SetQuotasInput,
  UsersArgs,
} from './inputs.js'
import { loadAgents, loadBalance, loadQuotas, loadTokens } from './loaders.js'
import { TokenPayload, UserPayload, WebhookSecretPayload } from './payloads.js'
import { Agent, AuditEntryConnection, Caller, QuotaLimit, QuotaUse, Token, User, UserConnection } from './types.js'

@Resolver(() => User)
export class UserResolver {
  @Query(() => Caller, { description: 'Who is calling.' })
  me(@Ctx() { app, caller }: Context) {
    return me(app, caller)
  }

  @Query(() => UserConnection, { description: 'Every user, by name. Admins only.' })
  users(@Ctx() { app, caller }: Context, @Args(() => UsersArgs) args: UsersArgs) {
    return listUsers(app, caller, args)
  }

  @Query(() => [QuotaLimit], {
    description: 'The limits of members, and of conversations, that have none of their own. Admins only.',
  })
  defaultQuotas(@Ctx() { app, caller }: Context) {
    return listDefaultQuotas(app, caller)
  }

  @Query(() => AuditEntryConnection, {
    description: "Every mutation, newest first. A member reads its own and its agents'.",
  })
  auditLog(@Ctx() { app, caller }: Context, @Args(() => AuditLogArgs) args: AuditLogArgs) {
    return listAuditEntries(app, caller, args)
  }

  @Mutation(() => UserPayload, { description: 'Creates or changes a user. Admins only.' })
  saveUser(@Ctx() { app, caller }: Context, @Args(() => SaveUserArgs) args: SaveUserArgs) {
    return saveUser(app, caller, args)
  }

  @Mutation(() => TokenPayload, { description: 'Makes a token, and shows its secret this once.' })
  createToken(@Ctx() { app, caller }: Context, @Args(() => CreateTokenArgs) args: CreateTokenArgs) {
    return createToken(app, caller, args)
  }

  @Mutation(() => TokenPayload, { description: 'Ends a token, and closes the sockets that it opened.' })
  revokeToken(@Ctx() { app, caller }: Context, @Arg('id', () => ID, { description: 'Which token.' }) id: string) {
    return revokeToken(app, caller, { id })
  }

  @Mutation(() => WebhookSecretPayload, {
    description:
      "Replaces the secret that signs a user's requests to inline URLs. The old one signs too, for one more day.",
  })
  rotateWebhookSecret(
    @Ctx() { app, caller }: Context,
    @Arg('username', () => String, {
      nullable: true,
      description: "Absent: the caller. Another user's takes an admin.",
    })
    username?: string | null,
  ) {
    return rotateWebhookSecret(app, caller, { username })
  }

  @Mutation(() => UserPayload, { description: 'Sets a limit of a user, an agent or every member. Admins only.' })
  setQuota(
    @Ctx() { app, caller }: Context,
    @Arg('input', () => SetQuotaInput, { description: 'The limit.' }) input: SetQuotaInput,
  ) {
    return setQuota(app, caller, { input })
  }

  @Mutation(() => UserPayload, { description: 'As `setQuota`, for several limits: all are set, or none.' })
  setQuotas(
    @Ctx() { app, caller }: Context,
    @Arg('input', () => SetQuotasInput, { description: 'The limits.' }) input: SetQuotasInput,
  ) {
    return setQuotas(app, caller, { input })
  }

  @Mutation(() => UserPayload, { description: 'Adds to the wallet that pays for priced endpoints. Admins only.' })
  creditWallet(@Ctx() { app, caller }: Context, @Args(() => CreditWalletArgs) args: CreditWalletArgs) {
    return creditWallet(app, caller, args)
  }

  @FieldResolver(() => [Agent], { description: 'Its agents, oldest first.' })
  agents(@Root() { username }: UserRow, @Ctx() context: Context) {
    return loadAgents(context, username)
  }

  @FieldResolver(() => [Token], { description: 'Its valid tokens, oldest first. Empty for an agent.' })
  tokens(@Root() { username }: UserRow, @Ctx() context: Context) {
    return loadTokens(context, username)
  }

  @FieldResolver(() => [QuotaUse], { description: 'Its envelope. Empty for an agent, which has its own.' })
  quotas(@Root() { username }: UserRow, @Ctx() context: Context) {
    return loadQuotas(context, { username, agentId: null })
  }

  @FieldResolver(() => Int, { description: 'The credits that are left, without those held for runs in flight.' })
  walletBalance(@Root() { username }: UserRow, @Ctx() context: Context) {
    return loadBalance(context, username)
  }
}
