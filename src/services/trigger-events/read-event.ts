import type { Caller } from '../../access/caller.js'
import { nodeAdmits } from '../../catalog/nodes.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { TriggerEvent } from '../../db/entities/messages.js'
import type { Optional } from '../../model/inputs.js'
import { readDocument } from '../../model/json.js'
import { isUnder, projectPathOf } from '../../model/node-path.js'
import { notFound } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { readEventName } from '../../triggers/event-pattern.js'

export type EventInput = { projectCode: string; source: string; sourceEventId: string } & Optional<{
  type: string
  payload: unknown
}>

type Content = Pick<
  TriggerEvent,
  'publisher' | 'reachesAll' | 'projectCode' | 'source' | 'sourceEventId' | 'type' | 'payload'
>

function mayPublishTo(configCache: ConfigCache, caller: Caller, code: string): boolean {
  const project = projectPathOf(code)
  if (code.includes('/') || !configCache.nodes.has(project)) return false
  if (caller.producerProjects) return caller.producerProjects.includes(code)
  // A member that may schedule only on an environment or an asset publishes to its project all the same.
  return (
    nodeAdmits(configCache, caller, project) ||
    [...configCache.nodes.keys()].some((path) => isUnder(path, project) && nodeAdmits(configCache, caller, path))
  )
}

export function readEvent(
  configCache: ConfigCache,
  caller: Caller,
  { projectCode, source, sourceEventId, type, payload }: EventInput,
): Content {
  if (!mayPublishTo(configCache, caller, projectCode))
    throw notFound(['input', 'projectCode'], `project ${quoted(projectCode)} that you may publish to`)
  return {
    publisher: caller.username,
    reachesAll: caller.isAdmin || caller.producerProjects !== null,
    projectCode,
    source: readEventName(source, ['input', 'source']),
    sourceEventId: readEventName(sourceEventId, ['input', 'sourceEventId']),
    type: type == null ? null : readEventName(type, ['input', 'type']),
    payload: readDocument(payload, ['input', 'payload']),
  }
}
