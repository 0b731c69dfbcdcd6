import { ArgsType, Int, ObjectType } from 'type-graphql'
import { Nullable, Required } from './fields.js'
import { Payload } from './payload.js'

@ArgsType()
export class BulkArgs {
  @Nullable(() => String, "The last call's `cursor`, with the same other arguments.")
  after?: string | null

  @Nullable(() => Boolean, 'Only counts.', false)
  dryRun?: boolean | null
}

@ObjectType({ description: 'The answer to an operation on many. One call takes 1,000 at most.', simpleResolvers: true })
export class BulkPayload extends Payload {
  @Required(() => Int, 'How many were changed, or would be.')
  count!: number

  @Required(() => Int, 'How many runs could not be retried, such as for a full queue. They are left as they were.')
  refused!: number

  @Nullable(() => String, 'Why the first of those could not.')
  message!: string | null

  @Nullable(() => String, 'Set when a limit cut it short. Pass it as `after` to go on.')
  cursor!: string | null
}
