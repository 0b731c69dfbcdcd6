import {
  type DocumentNode,
  execute,
  type ExecutionResult,
  type GraphQLSchema,
  Kind,
  type OperationDefinitionNode,
  type OperationTypeNode,
  visit,
} from 'graphql'
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit'
import type { Context } from '../context.js'
import { checkCost, type Cost } from './cost.js'
import { forCoercedVariables, variableReader, type Variables } from './variables.js'

// Compiling costs as much as several executions, so a document that is sent only once or twice is interpreted.
const COMPILED_ON_USE = 3

let operations = 0

/** A valid operation, with all that can be worked out before its variables are known. */
export class Operation {
  readonly serial = ++operations
  readonly type: OperationTypeNode
  readonly document: DocumentNode
  /** Whether it can wait for long, and so needs to hear that its client has left. */
  readonly waits: boolean
  /** The variables that do nothing but say where a subscription starts. */
  readonly startVariables: string[]
  private readonly coerce: (given: Variables) => Variables
  private uses = 0
  private compiled?: CompiledQuery

  constructor(
    private readonly schema: GraphQLSchema,
    whole: DocumentNode,
    node: OperationDefinitionNode,
    private readonly cost: Cost,
  ) {
    this.type = node.operation
    this.document = forCoercedVariables(whole, node)
    this.coerce = variableReader(schema, node)

    const fields = new Set<string>()
    const variables: string[] = []
    visit(this.document, {
      VariableDefinition: () => false,
      Field: ({ name }) => void fields.add(name.value),
      Variable: ({ name }) => void variables.push(name.value),
    })
    this.waits = fields.has('claimRuns')
    this.startVariables = node.selectionSet.selections
      .flatMap((root) => (root.kind === Kind.FIELD ? (root.arguments ?? []) : []))
      .flatMap(({ name, value }) => (name.value === 'after' && value.kind === Kind.VARIABLE ? [value.name.value] : []))
      .filter((name) => variables.indexOf(name) === variables.lastIndexOf(name))
  }

  readVariables(given: Variables | null | undefined): Variables {
    const variables = this.coerce(given ?? {})
    checkCost(this.cost, variables)
    return variables
  }

  /** For a subscription, `root` is one event. */
  execute(context: Context, variables: Variables, root?: unknown): ExecutionResult | Promise<ExecutionResult> {
    if (++this.uses === COMPILED_ON_USE) {
      const compiled = compileQuery(this.schema, this.document)
      if (isCompiledQuery(compiled)) this.compiled = compiled
    }
    if (this.compiled) return this.compiled.query(root, context, variables)
    const { schema, document } = this
    return execute({ schema, document, rootValue: root, contextValue: context, variableValues: variables })
  }
}
