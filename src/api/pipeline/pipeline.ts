import {
  type DocumentNode,
  type ExecutionResult,
  type FormattedExecutionResult,
  getOperationAST,
  GraphQLError,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from 'graphql'
import { LRUCache } from 'lru-cache'
import type { Caller } from '../../access/caller.js'
import type { App } from '../../services/app.js'
import { createContext } from '../context.js'
import { formatFieldError, RequestErrors } from './errors.js'
import { Operation } from './operation.js'
import { readDocument } from './read-document.js'
import type { Variables } from './variables.js'

export interface GraphQLRequest {
  query: string
  operationName?: string | null
  variables?: Variables | null
}

export interface Prepared {
  operation: Operation
  variables: Variables
}

interface KnownDocument {
  document: DocumentNode
  operations: Map<OperationDefinitionNode, Operation>
}

/** What every operation goes through, whether it came over HTTP or on a socket. */
export class Pipeline {
  // A syntax tree takes about a hundred times the memory of its text.
  private readonly documents = new LRUCache<string, KnownDocument>({
    max: 500,
    maxSize: 256 * 1024,
    maxEntrySize: 32 * 1024,
    sizeCalculation: (_document, text) => text.length,
  })

  constructor(
    readonly app: App,
    readonly schema: GraphQLSchema,
  ) {}

  /** Throws what `formatFailure` takes. */
  prepare({ query, operationName, variables }: GraphQLRequest): Prepared {
    const { document, operations } = this.documents.get(query) ?? this.learn(query)
    const node = getOperationAST(document, operationName)
    if (!node) {
      const message = 'Set "operationName" to the name of one of the operations in the document.'
      throw new RequestErrors('OPERATION_RESOLUTION_FAILURE', [new GraphQLError(message)])
    }
    const operation = operations.get(node)!
    return { operation, variables: operation.readVariables(variables) }
  }

  /** `signal` is made only for an operation that waits: an AbortSignal is dear. */
  async execute({ operation, variables }: Prepared, caller: Caller, signal: () => AbortSignal) {
    const context = createContext(this.app, caller, operation.waits ? signal() : undefined)
    return this.format(await operation.execute(context, variables))
  }

  format({ data, errors }: ExecutionResult): FormattedExecutionResult {
    return errors ? { errors: errors.map((error) => formatFieldError(error, this.app.log)), data } : { data }
  }

  private learn(text: string): KnownDocument {
    const { document, costs } = readDocument(this.schema, text)
    const operations = new Map(
      [...costs].map(([node, cost]) => [node, new Operation(this.schema, document, node, cost)]),
    )
    const known = { document, operations }
    this.documents.set(text, known)
    return known
  }
}
