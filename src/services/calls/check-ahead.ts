import { checkNode } from '../../catalog/nodes.js'
import { Refusal } from '../../model/refusal.js'
import { loadNamed } from '../activities/load-named.js'
import { readNewDefinition } from '../activities/read-definition.js'
import { checkFires } from '../activities/save.js'
import { type App, credentialsOf } from '../app.js'
import { APPLICATION, type Call, checkAdmin } from './call.js'

async function check(app: App, { nodePath, input }: Call): Promise<void> {
  const { configCache, clock } = app
  const reading = { configCache, credentials: credentialsOf(app), caller: APPLICATION, now: clock.now() }
  await checkAdmin(reading.credentials)
  if (!input) return void checkNode(configCache, APPLICATION, nodePath, ['nodePath'])
  await loadNamed(reading, APPLICATION, [input], [])
  const definition = readNewDefinition(reading, input)
  if (input.enabled ?? true) checkFires(definition, reading.now)
}

/** Refuses what would be refused when it is applied, as far as that can be known with no lock. */
export async function checkAhead(app: App, call: Call): Promise<void> {
  try {
    await check(app, call)
  } catch (error) {
    // Another server may just have saved what it names.
    if (!(error instanceof Refusal) || !(await app.configCache.refresh(app.db))) throw error
    await check(app, call)
  }
}
