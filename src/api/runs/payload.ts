import { ObjectType } from 'type-graphql'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { Confirmation } from '../who/types.js'
import { Run } from './run.js'

@ObjectType({ description: 'The answer to an operation on one run.', simpleResolvers: true })
export class RunPayload extends Payload {
  @Nullable(() => Run, 'The run as it now is.')
  run!: Run | null

  @Required(() => Boolean, 'True when it had been asked for before, and `run` is the earlier one.')
  deduplicated!: boolean

  @Nullable(() => Confirmation, 'Set when an agent asked, and its user must answer first.')
  confirmation!: Confirmation | null
}
