// An operation's cost estimates the values in its answer. It is planned once for a document, and then needs only
// the variables that set the sizes of pages.
import {
  type DocumentNode,
  type FieldNode,
  type GraphQLField,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isInputObjectType,
  isIntrospectionType,
  isListType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  SchemaMetaFieldDef,
  type SelectionSetNode,
  TypeMetaFieldDef,
  valueFromASTUntyped,
} from 'graphql'
import { LIMITS } from '../../model/limits.js'
import { OPERATION_LIMITS, pastLimit } from './limits.js'

const ROOT_FIELD = 50
const DOCUMENT_FIELD = 10
const UNSIZED_LIST = 10
/** About what these hold in this schema. Introspection is not metered as it runs, so its cost must be near the truth. */
const INTROSPECTION_LISTS: Record<string, number> = { types: 150, args: 1, interfaces: 1, possibleTypes: 1 }
const DEFAULT_PAGE = 50
// Validation compares the arguments of every pair of fields that share a place in the answer.
const REPEAT_WITH_ARGUMENTS = 10

const META_FIELDS = [SchemaMetaFieldDef, TypeMetaFieldDef]

export type Variables = Record<string, unknown>

type Size = (variables: Variables) => number

export interface Cost {
  fixed: number
  lists: { size: Size; item: Cost }[]
}

const costOf = ({ fixed, lists }: Cost, variables: Variables): number =>
  lists.reduce((sum, { size, item }) => sum + size(variables) * costOf(item, variables), fixed)

/** `given` has not been coerced yet. */
export function checkCost(cost: Cost, operation: OperationDefinitionNode, given: Variables | null | undefined): void {
  const variables = Object.create(null) as Variables
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    const name = variable.name.value
    variables[name] =
      given && Object.hasOwn(given, name) ? given[name] : defaultValue && valueFromASTUntyped(defaultValue)
  }
  const total = costOf(cost, variables)
  if (total <= OPERATION_LIMITS.cost) return
  throw pastLimit(
    `The operation has a cost of ${total}, and the limit is ${OPERATION_LIMITS.cost}. Ask for smaller pages with "first", or for fewer nested lists and aliases.`,
  )
}

interface Place {
  type: GraphQLNamedType | null | undefined
  path: string
  depth: number
  /** Set by the field above, for the lists directly inside it. */
  size?: Size
}

/**
 * Plans the cost of each operation, and refuses a document that is too deep or too wide. It runs before full
 * validation, whose time is quadratic, and stops at the limit however far the fragments would expand.
 */
export function planCosts(schema: GraphQLSchema, document: DocumentNode): Map<OperationDefinitionNode, Cost> {
  const fragments = new Map(
    document.definitions
      .filter((each) => each.kind === Kind.FRAGMENT_DEFINITION)
      .map((each) => [each.name.value, each]),
  )
  const repeats = new Map<string, number>()
  let selections = 0

  function addSelections(cost: Cost, selectionSet: SelectionSetNode, place: Place): Cost {
    for (const selection of selectionSet.selections) {
      if (++selections > OPERATION_LIMITS.selections) {
        throw pastLimit(
          `With its fragments expanded, the document has more than the limit of ${OPERATION_LIMITS.selections} selections. Ask for fewer fields and aliases.`,
        )
      }
      if (selection.kind === Kind.FIELD) {
        addField(cost, selection, place)
        continue
      }
      const fragment = selection.kind === Kind.INLINE_FRAGMENT ? selection : fragments.get(selection.name.value)!
      const type = fragment.typeCondition ? schema.getType(fragment.typeCondition.name.value) : place.type
      addSelections(cost, fragment.selectionSet, { ...place, type })
    }
    return cost
  }

  function addField(cost: Cost, node: FieldNode, place: Place): void {
    if (place.depth > LIMITS.operationDepth) {
      throw pastLimit(
        `The operation is deeper than the limit of ${LIMITS.operationDepth} levels. Fetch the inner part with a second operation.`,
      )
    }
    if ((node.alias?.value.length ?? 0) > LIMITS.nameLength) {
      throw pastLimit(`An alias is longer than the limit of ${LIMITS.nameLength} characters. Shorten it.`)
    }
    const path = `${place.path}.${(node.alias ?? node.name).value}`
    repeats.set(path, (repeats.get(path) ?? 0) + (node.arguments?.length ? REPEAT_WITH_ARGUMENTS : 1))
    if (repeats.get(path)! > OPERATION_LIMITS.repeats) {
      throw pastLimit(
        `One field is repeated more than the limit of ${OPERATION_LIMITS.repeats} times, or ${OPERATION_LIMITS.repeats / REPEAT_WITH_ARGUMENTS} with arguments. Ask for it once.`,
      )
    }

    const fields = isObjectType(place.type) ? place.type.getFields() : undefined
    const field = fields?.[node.name.value] ?? META_FIELDS.find(({ name }) => name === node.name.value)
    const type = field && getNamedType(field.type)
    cost.fixed += place.depth === 1 ? ROOT_FIELD : type?.name === 'JSON' ? DOCUMENT_FIELD : 1
    if (!node.selectionSet) return

    const size = field ? sizeOf(field, node) : undefined
    const inner = { type, path, depth: place.depth + 1 }
    if (field && isListType(getNullableType(field.type))) {
      const item = addSelections({ fixed: 0, lists: [] }, node.selectionSet, inner)
      const inherited = node.name.value === 'userErrors' ? undefined : place.size
      const usual = (isIntrospectionType(place.type!) && INTROSPECTION_LISTS[field.name]) || UNSIZED_LIST
      cost.lists.push({ size: size ?? inherited ?? (() => usual), item })
    } else addSelections(cost, node.selectionSet, { ...inner, size })
  }

  return new Map(
    document.definitions
      .filter((each) => each.kind === Kind.OPERATION_DEFINITION)
      .map((operation, index) => {
        const root = { type: schema.getRootType(operation.operation), path: String(index), depth: 1 }
        return [operation, addSelections({ fixed: 0, lists: [] }, operation.selectionSet, root)]
      }),
  )
}

const SIZE_NAMES = ['first', 'count', 'limit']

/** How many items the field is asked for, by an argument or by a member of its `input`. */
function sizeOf(field: GraphQLField<unknown, unknown>, node: FieldNode): Size | undefined {
  const argument = field.args.find(({ name }) => SIZE_NAMES.includes(name))
  const input = getNamedType(field.args.find(({ name }) => name === 'input')?.type)
  const member = isInputObjectType(input) ? input.getFields().count : undefined
  const definition = argument ?? member
  if (!definition) return undefined
  const given = node.arguments?.find(({ name }) => name.value === (argument?.name ?? 'input'))?.value
  return (variables) => {
    const value = given && valueFromASTUntyped(given, variables)
    const asked = argument ? value : (value as { count?: number } | undefined)?.count
    const size: unknown = asked ?? definition.defaultValue ?? DEFAULT_PAGE
    // A size that is out of range, or no number, is left to execution, whose refusal names the right fault.
    return typeof size === 'number' ? Math.min(Math.max(size, 0), LIMITS.pageSize) : 0
  }
}
