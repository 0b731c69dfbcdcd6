import { readConfig } from '../catalog/read-config.js'
import { PunctualError } from '../client/errors.js'
import { readSettings } from '../server/settings.js'
import type { PunctualOptions } from './types.js'

/** The first three are the host's own variables too, so they are never read from the environment. */
const VARIABLES = {
  port: 'PORT',
  host: 'HOST',
  databaseUrl: 'DATABASE_URL',
  schema: 'PUNCTUAL_SCHEMA',
  dataDir: 'PUNCTUAL_DATA_DIR',
  concurrency: 'PUNCTUAL_CONCURRENCY',
  logLevel: 'PUNCTUAL_LOG_LEVEL',
}

/** The server's message, with the options' names in place of their variables'. */
export function inOptionsWords(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof PunctualError) return error
  const message = Object.entries(VARIABLES).reduce(
    (text, [option, variable]) =>
      text.replace(
        new RegExp(`\\b${variable}\\b(?!/)`, 'g'),
        variable.startsWith('PUNCTUAL_') ? `\`${option}\` ($&)` : `\`${option}\``,
      ),
    error.message.replace('HOST:PORT/', 'host:port/'),
  )
  return message === error.message ? error : new Error(message, { cause: error })
}

export function readOptions(options: PunctualOptions, environment: Record<string, string | undefined>) {
  const { actions, initializers, logTo, ...others } = options
  const variables: typeof environment = { PUNCTUAL_LOG_LEVEL: 'warn' }
  for (const [name, value] of Object.entries(environment))
    if (name.startsWith('PUNCTUAL_') && value) variables[name] = value
  for (const [option, value] of Object.entries(others)) {
    if (!Object.hasOwn(VARIABLES, option)) {
      const known = ['actions', 'initializers', ...Object.keys(VARIABLES), 'logTo']
      throw new Error(`There is no option \`${option}\`. There are ${known.join(', ')}.`)
    }
    if (value != null) variables[VARIABLES[option as keyof typeof VARIABLES]] = String(value)
  }
  const config = { folder: process.cwd(), isHosted: true, ...readConfig({ actions, initializers }) } as const
  return { settings: readSettings(variables), overrides: { config, logTo, servesHttp: options.port != null } }
}
