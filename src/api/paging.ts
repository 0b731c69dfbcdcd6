import { ArgsType, Int, ObjectType } from 'type-graphql'
import { Nullable, Required } from './fields.js'

@ObjectType({ description: 'Where a page stands in its list.', simpleResolvers: true })
export class PageInfo {
  @Required(() => Boolean, 'Whether asking again with `after: endCursor` gives more.')
  hasNextPage!: boolean

  @Required(() => Boolean, 'Whether this page was asked for with `after`.')
  hasPreviousPage!: boolean

  @Nullable(() => String, "The first item's cursor. Null on an empty page.")
  startCursor!: string | null

  @Nullable(() => String, "The last item's cursor. Null on an empty page.")
  endCursor!: string | null
}

@ArgsType()
export class PageArgs {
  @Nullable(() => Int, 'How many to return: 50 by default, 1,000 at most.')
  first?: number | null

  @Nullable(() => String, 'The `endCursor` of the page before, from the same list in the same order.')
  after?: string | null
}

/** The base of every connection. Its resolver returns a service's `Page`. */
@ObjectType({ simpleResolvers: true })
export abstract class PageOfNodes {
  @Required(() => PageInfo, 'How to get the next page.')
  pageInfo!: PageInfo
}
