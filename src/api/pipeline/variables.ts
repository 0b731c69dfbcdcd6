import {
  coerceInputValue,
  type DocumentNode,
  GraphQLError,
  type GraphQLInputType,
  type GraphQLSchema,
  isNonNullType,
  Kind,
  type OperationDefinitionNode,
  parseType,
  print,
  typeFromAST,
  valueFromAST,
  type VariableDefinitionNode,
} from 'graphql'
import { RequestErrors, withoutValues } from './errors.js'
import { quickCoercion } from './quick-coercion.js'

export type Variables = Record<string, unknown>

const MOST_ERRORS = 20

/** Coerces by graphql-js's rules, `@oneOf` among them. Unlike its own errors, these name the place and not the value. */
export function variableReader(schema: GraphQLSchema, operation: OperationDefinitionNode) {
  const definitions = (operation.variableDefinitions ?? []).map((node) => {
    const type = typeFromAST(schema, node.type) as GraphQLInputType
    return { node, name: node.variable.name.value, type, quickly: quickCoercion(type) }
  })

  return (given: Variables): Variables => {
    const variables = Object.create(null) as Variables
    const errors: GraphQLError[] = []
    const refuse = (node: VariableDefinitionNode, field: string[], problem: string) => {
      errors.push(
        new GraphQLError(`Variable "$${field.join('.')}": ${problem}`, { nodes: node, extensions: { field } }),
      )
      if (errors.length === MOST_ERRORS) throw new RequestErrors('BAD_USER_INPUT', errors)
    }
    for (const { node, name, type, quickly } of definitions) {
      if (Object.hasOwn(given, name)) {
        try {
          variables[name] = quickly(given[name])
        } catch {
          variables[name] = coerceInputValue(given[name], type, (path, _value, error) =>
            refuse(node, [name, ...path.map(String)], withoutValues(error.message)),
          )
        }
      } else if (node.defaultValue) variables[name] = valueFromAST(node.defaultValue, type)
      else if (isNonNullType(type)) refuse(node, [name], `A value of type "${String(type)}" is required.`)
    }
    if (errors.length > 0) throw new RequestErrors('BAD_USER_INPUT', errors)
    return variables
  }
}

const AS_IT_IS = parseType('JSON')

/**
 * The one operation and its fragments, taking variables that are already coerced. So they are coerced once, and never
 * by graphql-jit, which does not know `@oneOf`. A Boolean keeps its type, which `@skip` and `@include` ask for.
 */
export function forCoercedVariables(document: DocumentNode, operation: OperationDefinitionNode): DocumentNode {
  const variableDefinitions = operation.variableDefinitions?.map((node) =>
    /^Boolean!?$/.test(print(node.type)) ? node : { ...node, type: AS_IT_IS, defaultValue: undefined },
  )
  const fragments = document.definitions.filter(({ kind }) => kind === Kind.FRAGMENT_DEFINITION)
  return { ...document, definitions: [{ ...operation, variableDefinitions }, ...fragments] }
}
