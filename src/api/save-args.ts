import { ArgsType } from 'type-graphql'
import { Nullable } from './fields.js'

@ArgsType()
export abstract class SaveArgs {
  @Nullable(() => Boolean, 'True: one that exists already is a CONFLICT, and stays as it is.')
  createOnly?: boolean | null
}
