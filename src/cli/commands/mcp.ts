import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { buildSchema } from 'graphql'
import { PunctualError } from '../../client/index.js'
import { mcpServers } from '../../mcp/server.js'
import { connect } from '../connect.js'
import { note } from '../terminal.js'

/** Looks for the server at each call, since an assistant starts this once and may do so before the server. */
async function request(query: string, variables: Record<string, unknown>): Promise<unknown> {
  const client = await connect().catch((error: Error) => {
    throw new PunctualError('UNREACHABLE', error.message)
  })
  return client.request(query, variables)
}

export async function mcp(): Promise<void> {
  const path = createRequire(import.meta.url).resolve('punctual/schema/schema.graphql')
  const serverFor = mcpServers(buildSchema(await readFile(path, 'utf8'), { assumeValid: true }))
  serveStdio(() => serverFor(request), { onerror: ({ message }) => note(message) })
}
