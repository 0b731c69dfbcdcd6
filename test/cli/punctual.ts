import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { getNamedType, isInputObjectType } from 'graphql'
import { onTestFinished } from 'vitest'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { BIN } from '../support/process.js'

/** The built command in an empty folder, with no variables but the given ones. */
export async function terminal(server?: { url: string; token: string }, variables = {}) {
  const folder = await temporaryFolder()
  onTestFinished(() => removeFolder(folder))
  const env = { PATH: process.env.PATH, PUNCTUAL_URL: server?.url, PUNCTUAL_TOKEN: server?.token, ...variables }
  const withEnv =
    (more) =>
    (...args: string[]) => {
      const child = execa(process.execPath, [BIN, ...args], {
        cwd: folder,
        env: { ...env, ...more },
        extendEnv: false,
        reject: false,
      })
      onTestFinished(() => void child.kill('SIGKILL'))
      return child
    }
  const punctual = withEnv({})
  return {
    folder,
    env,
    punctual,
    withEnv,
    async json(...args: string[]) {
      const { exitCode, stdout, stderr } = await punctual(...args, '--json')
      if (exitCode !== 0) throw new Error(`Exit code ${exitCode}: ${stderr}`)
      return JSON.parse(stdout)
    },
    async write(name: string, text) {
      await writeFile(join(folder, name), typeof text === 'string' ? text : JSON.stringify(text, null, 2))
      return name
    },
  }
}

/** What a stream has printed so far. */
export function heard(stream) {
  let text = ''
  stream.on('data', (chunk) => (text += chunk))
  return () => text
}

export const PATIENT = { timeout: 30_000 }
export const NEW_YEAR = { cron: '0 0 1 1 *' }
export const note = (key: string, more = {}) => ({
  key,
  schedule: NEW_YEAR,
  target: { notify: { title: key } },
  ...more,
})

/** The path of each field below an input type, or of each that `value` sets. */
export function pathsOf(type, value?): string[] {
  return Object.values(type.getFields()).flatMap((field) => {
    const inner = getNamedType(field.type)
    const values = value ? [value[field.name] ?? []].flat() : [undefined]
    const below = isInputObjectType(inner) ? values.flatMap((each) => pathsOf(inner, each)) : []
    return values.length > 0 ? [field.name, ...below.map((path) => `${field.name}.${path}`)] : []
  })
}
