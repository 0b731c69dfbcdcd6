import type { ConfigCache } from '../../db/config-cache.js'
import type { ProjectNode } from '../../db/entities/config.js'
import { lineageOf } from '../../model/node-path.js'

/** What a node and its ancestors impose on runs. */
export interface Constraints {
  archived?: ProjectNode
  paused?: ProjectNode
  /** Those with a `maxRunning`. */
  limited: ProjectNode[]
  /** Those with a `maxQueued`. */
  capped: ProjectNode[]
}

const cache = new WeakMap<ConfigCache, { version: number; byPath: Map<string, Constraints> }>()

export function constraintsOf(configCache: ConfigCache, path: string): Constraints {
  let known = cache.get(configCache)
  if (known?.version !== configCache.version)
    cache.set(configCache, (known = { version: configCache.version, byPath: new Map() }))
  let constraints = known.byPath.get(path)
  if (!constraints) {
    const nodes = lineageOf(path).flatMap((each) => configCache.nodes.get(each) ?? [])
    constraints = {
      archived: nodes.find((node) => node.state === 'ARCHIVED'),
      paused: nodes.find((node) => node.state === 'PAUSED'),
      limited: nodes.filter((node) => node.maxRunning !== null),
      capped: nodes.filter((node) => node.maxQueued !== null),
    }
    known.byPath.set(path, constraints)
  }
  return constraints
}
