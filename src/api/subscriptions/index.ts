import type { PubSub } from 'type-graphql'
import { ActivityEventResolver, RunEventResolver, SubscriptionResolver } from './resolvers.js'

export const subscriptionResolvers = [SubscriptionResolver, RunEventResolver, ActivityEventResolver] as const

/** TypeGraphQL asks for one whenever there are subscriptions, though ours all read the event log. */
export const unusedPubSub = {} as PubSub
