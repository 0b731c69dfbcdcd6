import {
  type FieldNode,
  Kind,
  type OperationDefinitionNode,
  parse,
  print,
  separateOperations,
  valueFromASTUntyped,
  visit,
} from 'graphql'
import type { SubscriptionRequest } from '@graphiql/toolkit'

const MODEL = parse('subscription ($after: String) { events(after: $after) { cursor } }')
  .definitions[0] as OperationDefinitionNode
const MODEL_FIELD = MODEL.selectionSet.selections[0] as FieldNode

/** The subscription as the client can resume it: it selects `cursor`, and takes `$after`, which starts as the user's `after`. */
export function resumable({ query, operationName, variables = {} }: SubscriptionRequest) {
  const operations = separateOperations(parse(query))
  const replaced = new Set(['after'])
  let after: unknown
  const withCursor = visit(operations[operationName ?? ''] ?? Object.values(operations)[0]!, {
    FragmentDefinition: ({ typeCondition }) => (typeCondition.name.value === 'Subscription' ? undefined : false),
    Field: {
      leave(field, _key, _parent, _path, ancestors): FieldNode | undefined {
        if (!field.selectionSet || ancestors.some((node) => 'kind' in node && node.kind === Kind.FIELD)) return
        const given = field.arguments?.find(({ name }) => name.value === 'after')
        if (given) after = valueFromASTUntyped(given.value, variables)
        if (given?.value.kind === Kind.VARIABLE) replaced.add(given.value.name.value)
        const selections = [...field.selectionSet.selections, ...MODEL_FIELD.selectionSet!.selections]
        return {
          ...field,
          arguments: [...(field.arguments ?? []).filter((each) => each !== given), ...MODEL_FIELD.arguments!],
          selectionSet: { ...field.selectionSet, selections },
        }
      },
    },
  })
  const document = visit(withCursor, {
    OperationDefinition: {
      leave(operation) {
        const kept = operation.variableDefinitions?.filter(({ variable }) => !replaced.has(variable.name.value)) ?? []
        return { ...operation, variableDefinitions: [...kept, ...MODEL.variableDefinitions!] }
      },
    },
  })
  return { query: print(document), variables: { ...variables, after } }
}
