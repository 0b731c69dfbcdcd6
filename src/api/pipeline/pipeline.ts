import {
  type DocumentNode,
  execute,
  type FormattedExecutionResult,
  getOperationAST,
  getVariableValues,
  type GraphQLSchema,
  type OperationDefinitionNode,
  specifiedRules,
} from 'graphql'
import type { App } from '../../services/app.js'
import type { Context } from '../context.js'
import { checkCost, type Cost, planCosts, type Variables } from './cost.js'
import { documentCache } from './document-cache.js'
import { answerPastLimit, formatError, MOST_ERRORS, noSuchOperation, RequestErrors } from './errors.js'
import { checkRules, screenDocument } from './screen-document.js'

export interface GraphQLRequest {
  query: string
  operationName?: string | null
  variables?: Variables | null
}

/** A valid request within the limits, as graphql-js takes it. */
export interface Prepared {
  schema: GraphQLSchema
  document: DocumentNode
  operation: OperationDefinitionNode
  operationName?: string | null
  variableValues?: Variables | null
}

/** The checks that HTTP and the socket share. Each throws what `formatFailure` takes. */
export class Pipeline {
  private readonly screened = documentCache()
  private readonly valid = new WeakSet<DocumentNode>()
  private readonly costs = new WeakMap<DocumentNode, Map<OperationDefinitionNode, Cost>>()

  constructor(
    readonly app: App,
    readonly schema: GraphQLSchema,
  ) {}

  /** Refuses a document that would be too much work to parse or validate. */
  screen(text: string): DocumentNode {
    let document = this.screened.get(text)
    if (!document) this.screened.set(text, (document = screenDocument(this.schema, text)))
    return document
  }

  checkCost(document: DocumentNode, operation: OperationDefinitionNode, variables: Variables | null | undefined): void {
    if (!this.costs.has(document)) this.costs.set(document, planCosts(this.schema, document))
    checkCost(this.costs.get(document)!.get(operation)!, operation, variables)
  }

  /** For the socket, the steps that Apollo takes before it executes. */
  prepare({ query, operationName, variables }: GraphQLRequest): Prepared {
    const { schema } = this
    const document = this.screen(query)
    if (!this.valid.has(document)) checkRules(schema, document, specifiedRules)
    this.valid.add(document)
    const operation = getOperationAST(document, operationName)
    if (!operation) throw noSuchOperation()
    this.checkCost(document, operation, variables)
    const definitions = operation.variableDefinitions ?? []
    const { errors } = getVariableValues(schema, definitions, variables ?? {}, { maxErrors: MOST_ERRORS })
    if (errors) throw new RequestErrors('BAD_USER_INPUT', errors)
    return { schema, document, operation, operationName, variableValues: variables }
  }

  /** A query or a mutation from a socket. */
  async execute(prepared: Prepared, contextValue: Context): Promise<FormattedExecutionResult> {
    const { allowance } = contextValue
    const { data, errors } = await execute({ ...prepared, contextValue })
    allowance.close()
    if (allowance.refusal) return answerPastLimit(allowance.refusal, prepared.operation, this.app.log)
    return { errors: errors?.map((error) => formatError(error, this.app.log)), data }
  }
}
