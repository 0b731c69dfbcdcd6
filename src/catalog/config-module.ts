import { existsSync, realpathSync } from 'node:fs'
import { dirname, extname, resolve } from 'node:path'
import { unescape } from 'node:querystring'
import { fileURLToPath } from 'node:url'
import type { LoadedConfig } from './config.js'

/** A config module that can't be used. Its message is one line, and starts with the file. */
export class ConfigError extends Error {
  override readonly name = 'ConfigError'
}

export const DEFAULT_FILES = ['js', 'mjs', 'ts'].map((extension) => `punctual.config.${extension}`)

/** With no path, the working folder's `punctual.config.js` (or .mjs, or .ts), if there is one. */
export async function loadConfig(path: string | undefined): Promise<LoadedConfig> {
  const given = path ?? DEFAULT_FILES.find((name) => existsSync(name))
  if (given === undefined) return { folder: process.cwd(), actions: new Map(), initializers: new Map() }
  if (!existsSync(given)) {
    throw new ConfigError(
      `${resolve(given)}: there is no such config module. Create it, or correct the path in PUNCTUAL_CONFIG or --config.`,
    )
  }
  const file = realpathSync(given)
  const [{ createJiti }, { readConfig }] = await Promise.all([import('jiti'), import('./read-config.js')])
  const jiti = createJiti(import.meta.url, {
    fsCache: false,
    // So that the module finds `punctual` also where the package is not installed beside it.
    alias: { punctual: fileURLToPath(new URL(`../index${extname(import.meta.url)}`, import.meta.url)) },
  })
  let exported: unknown
  try {
    exported = await jiti.import(file, { default: true })
  } catch (error) {
    throw new ConfigError(describeFailure(file, error), { cause: error })
  }
  try {
    return { folder: dirname(file), ...readConfig(exported) }
  } catch (error) {
    throw new ConfigError(`${file}: ${(error as Error).message}`)
  }
}

const FILE_AND_LINE = /(?:file:\/\/|[\s(])((?:[A-Z]:\\|\/)[^\n():]+:\d+)/g

/** Names the innermost place in the user's own files: the fault may lie in one that the module imports. */
function describeFailure(file: string, error: unknown): string {
  const { message, stack = '' } = error instanceof Error ? error : new Error(String(error))
  const places = [...`${message}\n${stack}`.matchAll(FILE_AND_LINE)].map(([, place]) => unescape(place!))
  const ownFolder = fileURLToPath(new URL('..', import.meta.url))
  const place = places.find(
    (each) => each.startsWith(file) || !(each.includes('node_modules') || each.startsWith(ownFolder)),
  )
  return `${place ?? file}: the config module does not load. ${message.split('\n')[0]!.trim()}`
}
