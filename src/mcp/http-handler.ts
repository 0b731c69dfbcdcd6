import { createMcpHandler } from '@modelcontextprotocol/server'
import type { FormattedExecutionResult } from 'graphql'
import type { Caller } from '../access/caller.js'
import { createContext } from '../api/context.js'
import { formatFailure } from '../api/pipeline/errors.js'
import type { Pipeline } from '../api/pipeline/pipeline.js'
import { fromServerErrors } from '../client/errors.js'
import { mcpServers } from './server.js'

async function execute(pipeline: Pipeline, caller: Caller, query: string, variables: Record<string, unknown>) {
  let result: FormattedExecutionResult
  try {
    result = await pipeline.execute(pipeline.prepare({ query, variables }), createContext(pipeline.app, caller))
  } catch (failure) {
    result = { errors: formatFailure(failure, pipeline.app.log) }
  }
  if (result.errors?.length) throw fromServerErrors(result.errors)
  return result.data
}

/** Streamable HTTP with no sessions, so any server of a database can answer any request. */
export function httpHandler(
  pipeline: Pipeline,
): (request: Request, caller: Caller, parsedBody: unknown) => Promise<Response> {
  const serverFor = mcpServers(pipeline.schema)
  const onerror = (err: Error) => pipeline.app.log.debug({ err }, 'An MCP request was refused')
  return (request, caller, parsedBody) => {
    const factory = () => serverFor((query, variables) => execute(pipeline, caller, query, variables))
    // The tools never change, so a stream of changes would only hold a connection past its token's end.
    return createMcpHandler(factory, { onerror, maxSubscriptions: 0 }).fetch(request, { parsedBody })
  }
}
