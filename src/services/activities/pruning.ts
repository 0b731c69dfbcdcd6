// Which activities an apply deletes when its list leaves them out.
import type { Caller } from '../../access/caller.js'
import { checkNode } from '../../catalog/nodes.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { Bind } from '../../db/select.js'
import type { Optional } from '../../model/inputs.js'
import { LIMITS } from '../../model/limits.js'
import { readNodePath } from '../../model/node-path.js'
import { forbidden, invalid } from '../../model/refusal.js'
import { readKey, readList } from '../../model/text.js'

export type PruningInput = Optional<{ pruneNodePath: string; pruneSet: boolean; pruneKeys: string[] }>

export interface Pruning {
  /** Null is every node. */
  nodePath: string | null
  /** A null among them stands for the activities of no set. */
  sets: (string | null)[]
  keys: string[] | null
}

/** `sets` are those that the listed activities belong to. */
export function readPruning(
  configCache: ConfigCache,
  caller: Caller,
  { pruneNodePath, pruneSet, pruneKeys }: PruningInput,
  sets: Pruning['sets'],
): Pruning | null {
  const keys = pruneKeys ? readList(pruneKeys, ['input', 'pruneKeys'], readKey, LIMITS.appliedActivities) : null
  if (pruneNodePath == null && !pruneSet) return null
  const field = ['input', pruneSet ? 'pruneSet' : 'pruneNodePath']
  if (caller.agentId !== null) throw forbidden(field, 'An agent may not prune. Ask to delete each activity instead.')
  if (!pruneSet)
    return { nodePath: checkNode(configCache, caller, readNodePath(pruneNodePath!, field), field).path, sets, keys }
  if (pruneNodePath != null) throw invalid(field, 'Prune either one node or whole sets. Leave out one of the two.')
  if (sets.includes(null))
    throw invalid(field, 'Some of the activities belong to no set. Give them a `set`, or prune one node.')
  return { nodePath: null, sets, keys }
}

/** A condition on `activity a`. */
export function prunedSql({ nodePath, sets, keys }: Pruning, bind: Bind): string {
  const named = `a.set_name = any(${bind(sets.filter((set) => set !== null))}::text[])`
  return [
    sets.includes(null) ? `(a.set_name is null or ${named})` : named,
    ...(nodePath === null ? [] : [`a.node_path = ${bind(nodePath)}`]),
    ...(keys === null ? [] : [`a.key = any(${bind(keys)}::text[])`]),
  ].join(' and ')
}
