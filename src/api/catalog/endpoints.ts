import { Args, ArgsType, Ctx, InputType, Int, Mutation, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { Endpoint as EndpointRow } from '../../db/entities/config.js'
import { endpointAsInput } from '../../services/catalog/as-input.js'
import { listEndpoints } from '../../services/catalog/list.js'
import { saveEndpoint } from '../../services/catalog/save-endpoint.js'
import { testEndpoint } from '../../services/catalog/test-endpoint.js'
import type { Context } from '../context.js'
import { EndpointFormat } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { SaveArgs } from '../save-args.js'
import { JSONScalar } from '../scalars.js'

@ObjectType({
  description: 'A saved receiver of outbound requests, with a signing secret of its own.',
  simpleResolvers: true,
})
export class Endpoint {
  @Required(() => String, 'What targets call it.')
  code!: string

  @Required(() => String, 'Where requests go. Only an admin reads more than its origin.')
  url!: string

  @Required(() => EndpointFormat, 'How alerts and notify rules are worded for it.')
  format!: EndpointFormat

  @Required(() => Boolean, 'While it is false, firings to it are rejected.')
  enabled!: boolean

  @Required(() => [String], 'The event names that it accepts. Empty: any.')
  events!: string[]

  @Required(() => Int, "Credits taken from the owner's wallet for each delivered occurrence.")
  price!: number

  @Nullable(() => Int, 'The most attempts that it is sent in any minute. Null is unlimited.')
  ratePerMinute!: number | null

  @Required(() => JSONScalar, 'The input that would save it as it is, without its secrets.')
  definition(@Root() endpoint: EndpointRow) {
    return endpointAsInput(endpoint)
  }
}

@InputType({ description: 'An endpoint. An absent field keeps the stored value, and null resets it to its default.' })
export class SaveEndpointInput {
  @Required(() => String, 'What targets call it.')
  code!: string

  @Nullable(() => String, 'An http, https or mailto URL. A new endpoint needs one.')
  url?: string | null

  @Nullable(
    () => EndpointFormat,
    'How alerts and notify rules are worded for it. STANDARD by default; EMAIL takes a mailto: URL.',
  )
  format?: EndpointFormat | null

  @Nullable(() => String, "PagerDuty's integration key. It is never read back.")
  routingKey?: string | null

  @Nullable(() => Boolean, 'True by default.')
  enabled?: boolean | null

  @Nullable(() => JSONScalar, 'Sent with each request. Values read back as null, and null keeps the stored value.')
  headers?: unknown

  @Nullable(() => [String], 'The event names that it accepts. Empty: any.')
  events?: string[] | null

  @Nullable(() => Int, "Credits taken from the owner's wallet for each delivered occurrence.")
  price?: number | null

  @Nullable(() => Int, 'The most attempts to send it in any minute. Further ones wait.')
  ratePerMinute?: number | null

  @Nullable(() => [String], 'Whose members may send to it; * is everyone.')
  groups?: string[] | null

  @Nullable(() => Boolean, 'Makes a new secret. The old one signs too, for one more day.')
  rotateSecret?: boolean | null
}

@ObjectType({ description: 'The answer to `saveEndpoint` and `testEndpoint`.', simpleResolvers: true })
export class EndpointPayload extends Payload {
  @Nullable(() => Endpoint, 'The endpoint as it now is.')
  endpoint!: Endpoint | null

  @Nullable(() => String, 'Its signing secret, which comes back only when it is new.')
  secret!: string | null
}

@ArgsType()
class SaveEndpointArgs extends SaveArgs {
  @Required(() => SaveEndpointInput, 'The endpoint.')
  input!: SaveEndpointInput
}

@ArgsType()
class TestEndpointArgs {
  @Required(() => String, "The endpoint's code.")
  code!: string
}

@Resolver()
export class EndpointResolver {
  @Query(() => [Endpoint], { description: 'The endpoints that the caller may use.' })
  endpoints(@Ctx() { app, caller }: Context) {
    return listEndpoints(app, caller)
  }

  @Mutation(() => EndpointPayload, { description: 'Creates or changes an endpoint.' })
  saveEndpoint(@Args(() => SaveEndpointArgs) args: SaveEndpointArgs, @Ctx() { app, caller }: Context) {
    return saveEndpoint(app, caller, args)
  }

  @Mutation(() => EndpointPayload, {
    description: "Sends a sample alert at once, and refuses with the receiver's answer if that fails.",
  })
  testEndpoint(@Args(() => TestEndpointArgs) args: TestEndpointArgs, @Ctx() { app, caller }: Context) {
    return testEndpoint(app, caller, args)
  }
}
