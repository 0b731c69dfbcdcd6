import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { startServerProcess } from '../support/process.js'
import { schedulingOn } from './scheduling.js'

/** A server process for the length of one test. `actions` is the source text of its config module's actions. */
export async function startWith(actions: string, env = {}) {
  const folder = await temporaryFolder()
  const path = join(folder, 'punctual.config.mjs')
  await writeFile(path, `export default { actions: ${actions} }`)
  const real = await startServerProcess({ env: { PUNCTUAL_CONFIG: path, ...env } })
  onTestFinished(() => real.close().then(() => removeFolder(folder)))
  return { real, user: schedulingOn(real) }
}
