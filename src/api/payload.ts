import { ObjectType } from 'type-graphql'
import { UserErrorCode } from './enums.js'
import { Nullable, Required } from './fields.js'

@ObjectType({
  description: 'A refusal that the caller can act on. A mutation that returns one has changed nothing.',
  simpleResolvers: true,
})
export class UserError {
  @Required(() => UserErrorCode, 'The kind of refusal, for programs.')
  code!: UserErrorCode

  @Nullable(() => [String], 'The path of the argument at fault.')
  field!: string[] | null

  @Required(() => String, 'The cause and the cure, for people.')
  message!: string
}

/** The base of every payload. Its resolver just returns the service's answer: refusals.ts fills in `userErrors`. */
@ObjectType({ simpleResolvers: true })
export abstract class Payload {
  @Required(() => [UserError], 'Why it was refused. Empty when it was done.')
  userErrors!: UserError[]
}
