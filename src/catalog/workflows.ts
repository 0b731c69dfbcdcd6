import type { Principal } from '../access/caller.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { Workflow } from '../db/entities/config.js'
import { notFound } from '../model/refusal.js'
import { quoted } from '../model/text.js'
import { type Moment, usable } from './usable.js'

const CODE_FIELD = ['code']

export function latestWorkflow({ workflows }: ConfigCache, code: string): Workflow | undefined {
  const latest = workflows.get(code)?.at(-1)
  return latest?.deleted ? undefined : latest
}

/** The pinned version, or else the latest. The latest one's groups hold for all, so that a right can be taken away. */
export function checkWorkflow(
  configCache: ConfigCache,
  principal: Principal,
  { code, version }: { code: string; version?: number },
  moment: Moment,
): Workflow {
  const versions = configCache.workflows.get(code) ?? []
  const latest = usable(latestWorkflow(configCache, code), principal, 'workflow', code, CODE_FIELD, moment)
  const workflow = version === undefined ? latest : versions[version - 1]
  if (workflow?.deleted === false) return workflow
  throw notFound(['version'], `version ${version} of the workflow ${quoted(code)}. Its latest is ${latest.version}`)
}
