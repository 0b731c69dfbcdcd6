// Which activities a trigger event fires. Pure.
import type { Credentials } from '../access/credentials.js'
import type { ConfigCache } from '../db/config-cache.js'
import type { TriggerEvent } from '../db/entities/messages.js'
import { contains } from '../model/containment.js'
import { type Definition, ownerOf } from '../model/definition.js'
import { lineageOf } from '../model/node-path.js'

export type Matchable = Pick<TriggerEvent, 'projectCode' | 'source' | 'type' | 'payload' | 'publisher' | 'reachesAll'>

/** The activity's owner is loaded. */
interface Rights {
  configCache: ConfigCache
  credentials: Credentials
}

/** Whoever an event fires for can read its payload, so a node that merely admits everyone is not enough. */
export function hearsWholeProject({ configCache, credentials }: Rights, definition: Definition): boolean {
  const user = credentials.user(ownerOf(definition))
  if (user?.role === 'ADMIN') return true
  return lineageOf(definition.nodePath).some((path) =>
    configCache.nodes.get(path)?.groups.some((group) => group !== '*' && user?.groups.includes(group)),
  )
}

const mayHear = (rights: Rights, { publisher, reachesAll }: Matchable, definition: Definition) =>
  reachesAll ? hearsWholeProject(rights, definition) : ownerOf(definition) === publisher

/** The activity is one of the event's project. */
export function isFiredBy(rights: Rights, event: Matchable, definition: Definition): boolean {
  const { schedule } = definition
  if (schedule.kind !== 'EVENT' || schedule.source !== event.source) return false
  if (schedule.type !== undefined && schedule.type !== event.type) return false
  return mayHear(rights, event, definition) && (schedule.match == null || contains(event.payload, schedule.match))
}
