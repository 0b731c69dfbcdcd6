import 'reflect-metadata'
import { type GraphQLInputFieldMap, type GraphQLSchema, isInputObjectType } from 'graphql'
import { buildSchemaSync } from 'type-graphql'
import { ActivityMutations } from './activities/mutations.js'
import { ActivityQueries } from './activities/queries.js'
import { AlertResolver } from './alerts/alert.js'
import { ActionResolver } from './catalog/actions.js'
import { CalendarResolver } from './catalog/calendars.js'
import { DeletionResolver } from './catalog/deletions.js'
import { EndpointResolver } from './catalog/endpoints.js'
import { NodeResolver } from './catalog/nodes.js'
import { WorkflowResolver } from './catalog/workflows.js'
import { typesWithMethods } from './fields.js'
import { NotificationResolver } from './messages/notification.js'
import { TriggerEventResolver } from './messages/trigger-event-resolver.js'
import { meterFields } from './metering.js'
import { answerRefusals } from './refusals.js'
import { ApprovalResolver } from './runs/approvals.js'
import { RunResolver } from './runs/resolver.js'
import { subscriptionResolvers, unusedPubSub } from './subscriptions/index.js'
import { whoResolvers } from './who/index.js'
import { WorkerResolver } from './workers/resolver.js'

/** The whole API. It holds no state: resolvers get all that they need from the request's context. */
export function buildApiSchema(): GraphQLSchema {
  const instances = new Map<unknown, object>()
  const schema = buildSchemaSync({
    resolvers: [
      ActivityQueries,
      ActivityMutations,
      RunResolver,
      ApprovalResolver,
      NodeResolver,
      CalendarResolver,
      ActionResolver,
      WorkflowResolver,
      EndpointResolver,
      DeletionResolver,
      TriggerEventResolver,
      NotificationResolver,
      AlertResolver,
      WorkerResolver,
      ...whoResolvers,
      ...subscriptionResolvers,
      ...typesWithMethods,
    ],
    // The default container searches a list on every call.
    container: { get: (type: new () => object) => instances.get(type) ?? instances.set(type, new type()).get(type) },
    pubSub: unusedPubSub,
    // The check is an introspection of the whole schema, which a test makes instead of every start.
    skipCheck: true,
  })
  for (const type of Object.values(schema.getTypeMap()).filter(isInputObjectType)) {
    if (type.extensions.oneOf) type.isOneOf = true
    // graphql-js lists these for each input object. V8 keeps its own map as a hash table, which it sorts every time.
    const fields = Object.setPrototypeOf({ ...type.getFields() }, null) as GraphQLInputFieldMap
    type.getFields = () => fields
  }
  answerRefusals(schema)
  meterFields(schema)
  return schema
}
