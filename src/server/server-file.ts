import { randomUUID } from 'node:crypto'
import { readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

/** What a running server leaves in its data folder, so that commands beside it need no settings. */
export interface ServerFile {
  url: string
  token: string
}

export const DEFAULT_DATA_DIR = './.punctual'

export const serverFilePath = (dataDir: string) => join(dataDir, 'server.json')

/** Null when no server has left one. */
export async function readServerFile(dataDir: string): Promise<ServerFile | null> {
  try {
    return JSON.parse(await readFile(serverFilePath(dataDir), 'utf8')) as ServerFile
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return null
    const cure = "Run this as the server's user, or set PUNCTUAL_URL and PUNCTUAL_TOKEN."
    throw new Error(`Cannot read ${serverFilePath(dataDir)}: ${(cause as Error).message}. ${cure}`, { cause })
  }
}

/** Resolves to a function that takes the file away again, unless another server has replaced it. */
export async function leaveServerFile(dataDir: string, contents: ServerFile): Promise<() => Promise<void>> {
  const path = serverFilePath(dataDir)
  const draft = `${path}.${randomUUID()}`
  const text = `${JSON.stringify(contents)}\n`
  await writeFile(draft, text, { mode: 0o600 })
  await rename(draft, path)
  return async () => {
    if ((await readFile(path, 'utf8').catch(() => null)) === text) await rm(path)
  }
}
