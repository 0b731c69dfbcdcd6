import { admits, type Principal } from '../access/caller.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { ProjectNode } from '../db/entities/config.js'
import { lineageOf } from '../model/node-path.js'
import { notFound } from '../model/refusal.js'
import { quoted } from '../model/text.js'

/** A node's groups reach the nodes below it. */
export const nodeAdmits = (configCache: ConfigCache, principal: Principal, path: string) =>
  principal.isAdmin || lineageOf(path).some((each) => admits(configCache.nodes.get(each)?.groups ?? [], principal))

/** The node, if it exists and admits the principal. */
export function checkNode(configCache: ConfigCache, principal: Principal, path: string, field: string[]): ProjectNode {
  const node = configCache.nodes.get(path)
  if (node && nodeAdmits(configCache, principal, path)) return node
  throw notFound(field, `node ${quoted(path)}. An admin creates one with saveProjectNode`)
}
