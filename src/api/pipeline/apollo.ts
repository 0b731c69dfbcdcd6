import { ApolloServer, type ApolloServerPlugin, type GraphQLResponse, HeaderMap } from '@apollo/server'
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled'
import { type DocumentNode, type FormattedExecutionResult, GraphQLError, Kind, OperationTypeNode } from 'graphql'
import type { Caller } from '../../access/caller.js'
import { formatFailure, RequestErrors } from './errors.js'
import type { Pipeline, Prepared } from './pipeline.js'

export interface HttpContext {
  caller: Caller
  /** Makes a signal that aborts when the client leaves or the server stops. */
  signal: () => AbortSignal
}

const GRAPHQL_RESPONSE = 'application/graphql-response+json'
const NO_DOCUMENT: DocumentNode = { kind: Kind.DOCUMENT, definitions: [] }

/** Apollo Server speaks GraphQL over HTTP, and hands each operation to the pipeline that the socket uses too. */
export const createApolloServer = (pipeline: Pipeline) =>
  new ApolloServer<HttpContext>({
    schema: pipeline.schema,
    logger: pipeline.app.log,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    // No cookie signs a request in, so a forged one has no rights.
    csrfPrevention: false,
    persistedQueries: false,
    documentStore: null,
    stringifyResult: JSON.stringify,
    plugins: [
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginLandingPageDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
      throughPipeline(pipeline),
    ],
  })

const throughPipeline = (pipeline: Pipeline): ApolloServerPlugin<HttpContext> => ({
  async requestDidStart(requestContext) {
    const { request, contextValue } = requestContext
    const { query, operationName, variables } = request
    if (!query) return
    // Apollo neither parses nor validates a request that already has its document.
    try {
      const prepared = overHttp(pipeline.prepare({ query, operationName, variables }))
      Object.assign(requestContext, { document: prepared.operation.document })
      return {
        responseForOperation: async () =>
          respond(await pipeline.execute(prepared, contextValue.caller, contextValue.signal)),
      }
    } catch (failure) {
      Object.assign(requestContext, { document: NO_DOCUMENT })
      const response = respond({ errors: formatFailure(failure, pipeline.app.log) })
      // Under application/json, the specification wants 200 for every request that is well formed.
      if (request.http?.headers.get('accept')?.includes(GRAPHQL_RESPONSE)) {
        response.http.status = 400
        response.http.headers.set('content-type', `${GRAPHQL_RESPONSE}; charset=utf-8`)
      }
      return { responseForOperation: async () => response }
    }
  },
})

function overHttp(prepared: Prepared): Prepared {
  if (prepared.operation.type !== OperationTypeNode.SUBSCRIPTION) return prepared
  const message = 'A subscription needs a WebSocket. Connect to this same URL with a graphql-ws client.'
  throw new RequestErrors('BAD_REQUEST', [new GraphQLError(message)])
}

const respond = (singleResult: FormattedExecutionResult): GraphQLResponse => ({
  http: { headers: new HeaderMap() },
  body: { kind: 'single', singleResult },
})
