import { ArgsType } from 'type-graphql'
import { Nullable } from '../fields.js'

@ArgsType()
export class StartArgs {
  @Nullable(() => String, "An event's `cursor` or an `eventCursor`: replays what came after it, then goes on live.")
  after?: string
}
