import type { ConfigCache } from '../../db/config-cache.js'
import { codesOf, lineageOf } from '../../model/node-path.js'

/** The name of the project, environment or asset in a path. Null when the path has no such part. */
export function nameAt(configCache: ConfigCache, path: string, level: keyof ReturnType<typeof codesOf>): string | null {
  const code = codesOf(path)[level]
  if (code === undefined) return null
  const lineage = lineageOf(path)
  const ownPath = { project: lineage[0], environment: lineage[1], asset: path }[level]
  return configCache.nodes.get(ownPath!)?.name ?? code
}
