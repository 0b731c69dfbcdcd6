import { type Client, type ClientOptions, createClient, PunctualError } from '../client/index.js'
import { DEFAULT_DATA_DIR, readServerFile, serverFilePath } from '../server/server-file.js'
import { nodeFetch } from './node-fetch.js'

export const variable = (name: string) => process.env[name]?.trim() || undefined

/** Neither the variables nor the data folder name a server. */
export class NoServer extends Error {}

/** Each start of the server replaces it, and a command such as `watch` outlives a restart. */
async function localToken(dataDir: string, url: string): Promise<string> {
  const local = await readServerFile(dataDir)
  if (local?.url === url) return local.token
  throw new PunctualError('UNREACHABLE', `The server at ${url} has stopped.`)
}

export async function findServer(): Promise<ClientOptions> {
  const [url, token] = [variable('PUNCTUAL_URL'), variable('PUNCTUAL_TOKEN')]
  if (url && token) return { url, token }
  const dataDir = variable('PUNCTUAL_DATA_DIR') ?? DEFAULT_DATA_DIR
  const local = await readServerFile(dataDir)
  // The folder's token is an admin's, and goes to no server but the one that left it.
  if (url && URL.parse(url)?.origin !== local?.url)
    throw new Error("PUNCTUAL_URL is set, and PUNCTUAL_TOKEN is not. Set it to one of that server's tokens.")
  if (local) return { url: local.url, token: token ?? (() => localToken(dataDir, local.url)) }
  if (token) throw new Error("PUNCTUAL_TOKEN is set, and PUNCTUAL_URL is not. Set it to the server's address.")
  throw new NoServer(
    `No server runs here: there is no ${serverFilePath(dataDir)}. Start one with "punctual serve", or set PUNCTUAL_URL and PUNCTUAL_TOKEN.`,
  )
}

export const connect = async (server?: ClientOptions): Promise<Client> =>
  createClient({ ...(server ?? (await findServer())), fetch: nodeFetch })
