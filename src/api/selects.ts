import { type GraphQLResolveInfo, Kind, type SelectionNode } from 'graphql'

/** Whether a field of one of these names is asked for anywhere inside this one. */
export function selectsAny({ fieldNodes, fragments }: GraphQLResolveInfo, names: string[]): boolean {
  const holds = (node: SelectionNode): boolean => {
    if (node.kind === Kind.FIELD && names.includes(node.name.value)) return true
    const { selectionSet } = node.kind === Kind.FRAGMENT_SPREAD ? fragments[node.name.value]! : node
    return selectionSet?.selections.some(holds) ?? false
  }
  return fieldNodes.some(holds)
}
