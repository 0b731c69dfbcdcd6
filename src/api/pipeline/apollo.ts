import { ApolloServer, type ApolloServerPlugin } from '@apollo/server'
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled'
import { GraphQLError, OperationTypeNode } from 'graphql'
import { parseMarkingLongNumbers } from '../../model/json-text.js'
import type { Context } from '../context.js'
import type { Variables } from './cost.js'
import { documentCache } from './document-cache.js'
import { answerPastLimit, formatError, MOST_ERRORS, noSuchOperation } from './errors.js'
import type { Pipeline } from './pipeline.js'
import { withStepId } from './step-errors.js'

const GRAPHQL_RESPONSE = 'application/graphql-response+json'
const METHOD_NOT_ALLOWED = 405

/** Turns off what Apollo would add unasked. */
const noExtras = () => [
  ApolloServerPluginCacheControlDisabled(),
  ApolloServerPluginLandingPageDisabled(),
  ApolloServerPluginSchemaReportingDisabled(),
  ApolloServerPluginUsageReportingDisabled(),
]

/** Apollo Server parses, validates and executes what comes over HTTP, so any of its plugins can be added. */
export function createApolloServer(pipeline: Pipeline, plugins: ApolloServerPlugin<Context>[] = noExtras()) {
  const { schema, app } = pipeline
  return new ApolloServer<Context>({
    schema,
    logger: app.log,
    introspection: true,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    // No cookie signs a request in, so a forged one has no rights.
    csrfPrevention: false,
    persistedQueries: false,
    documentStore: documentStore(),
    validationOptions: { maxErrors: MOST_ERRORS },
    executionOptions: { maxCoercionErrors: MOST_ERRORS },
    formatError: (_formatted, error) => formatError(error, app.log),
    stringifyResult: JSON.stringify,
    plugins: [houseRules(pipeline), ...plugins],
  })
}

function documentStore() {
  const cache = documentCache()
  return {
    get: async (key: string) => cache.get(key),
    set: async (...[key, document]: Parameters<typeof cache.set>) => void cache.set(key, document),
    delete: async (key: string) => cache.delete(key),
  }
}

/** The head of an answer to a request that was not executed. Under application/json, the specification wants 200. */
export const headOfRefusal = (accept: string | undefined) =>
  accept?.includes(GRAPHQL_RESPONSE)
    ? { status: 400, contentType: `${GRAPHQL_RESPONSE}; charset=utf-8` }
    : { status: 200, contentType: 'application/json; charset=utf-8' }

const houseRules = (pipeline: Pipeline): ApolloServerPlugin<Context> => ({
  async requestDidStart({ request, contextValue: { allowance } }) {
    // Apollo has read them from the URL with JSON.parse.
    if (request.http?.method === 'GET' && request.variables) {
      const text = new URLSearchParams(request.http.search).get('variables')!
      request.variables = parseMarkingLongNumbers(text) as Variables
    }
    return {
      async didResolveOperation({ document, operation }) {
        if (!operation) throw noSuchOperation()
        pipeline.checkCost(document, operation, request.variables)
        if (operation.operation !== OperationTypeNode.SUBSCRIPTION) return
        const message = 'A subscription needs a WebSocket. Connect to this same URL with a graphql-ws client.'
        throw new GraphQLError(message, { extensions: { code: 'BAD_REQUEST' } })
      },

      executionDidStart: async () => ({ executionDidEnd: async () => allowance.close() }),

      async willSendResponse({ source, document, operation, response: { body, http } }) {
        if (body.kind !== 'single') return
        if (allowance.refusal) body.singleResult = answerPastLimit(allowance.refusal, operation!, pipeline.app.log)
        if (body.singleResult.data !== undefined) return
        if (document)
          body.singleResult.errors &&= body.singleResult.errors.map((error) =>
            withStepId(error, document, request.variables),
          )
        if (!source || http.status === METHOD_NOT_ALLOWED) return
        const { status, contentType } = headOfRefusal(request.http?.headers.get('accept'))
        http.status = status
        http.headers.set('content-type', contentType)
      },
    }
  },
})
