import { ObjectType } from 'type-graphql'
import { AppliedChangeKind, CatalogList } from '../enums.js'
import { Required } from '../fields.js'

@ObjectType({
  description: 'What an apply did, or would do, to one node, calendar, endpoint or workflow.',
  simpleResolvers: true,
})
export class CatalogChange {
  @Required(() => CatalogList, 'The list that has it.')
  list!: CatalogList

  @Required(() => String, "Its code, or a node's path.")
  code!: string

  @Required(() => AppliedChangeKind, 'What happened to it. None is ever pruned.')
  kind!: AppliedChangeKind

  @Required(() => [String], 'The input fields that an update changed.')
  fields!: string[]

  @Required(() => [String], "The parts of a calendar's `ics` that were left out.")
  warnings!: string[]
}
