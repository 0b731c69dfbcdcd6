import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { expect, onTestFinished } from 'vitest'

export const overHttp = (server, token = server.token) =>
  new StreamableHTTPClientTransport(new URL('/mcp', server.url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  })

/** The SDK's client, with a call that must work and one that must be refused. */
export async function assistantOn(transport, mode: 'legacy' | { pin: string } = { pin: '2026-07-28' }) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } })
  await client.connect(transport)
  onTestFinished(() => client.close())
  async function texts(name, args, isError = false): Promise<string[]> {
    const result = await client.callTool({ name, arguments: args })
    const all = result.content.map(({ text }) => text)
    expect(result.isError ?? false, all[0]).toBe(isError)
    return all
  }
  return {
    client,
    texts,
    use: async (name, args = {}) => JSON.parse((await texts(name, args))[0]),
    refusal: async (name, args) => (await texts(name, args, true))[0],
  }
}
