import { ArgsType, ID } from 'type-graphql'
import { Required } from './fields.js'

@ArgsType()
export class IdArgs {
  @Required(() => ID, 'The id that the API gave it.')
  id!: string
}
