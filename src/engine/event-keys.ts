// Matching an event among many triggers is an index lookup: a trigger is filed under one digest, made from its source,
// its type and one value that it demands, and an event yields every digest that could match it. Pure.
import { createHash } from 'node:crypto'
import type { Json } from '../model/json.js'

export interface EventFacts {
  projectCode: string
  source: string
  type?: string | null
}

const digest = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, 22)

/** Each scalar in the document with the keys that lead to it. A place in a list does not count, as in containment. */
function* leavesOf(document: Json, path = ''): Generator<string> {
  if (typeof document !== 'object' || document === null) yield digest(`${path}=${JSON.stringify(document)}`)
  else if (Array.isArray(document)) for (const item of document) yield* leavesOf(item, path)
  else for (const [key, value] of Object.entries(document)) yield* leavesOf(value, digest(`${path}.${key}`))
}

const prefixOf = ({ projectCode, source }: EventFacts, type: string | null) =>
  digest(JSON.stringify([projectCode, source, type]))

export function triggerKeyOf(trigger: EventFacts, match: Json): string {
  // The last value: documents tend to go from the general to the particular.
  return prefixOf(trigger, trigger.type ?? null) + (match === null ? '' : ([...leavesOf(match)].at(-1) ?? ''))
}

export function eventKeysOf(event: EventFacts, payload: Json): string[] {
  const leaves = ['', ...new Set(leavesOf(payload))]
  return [...new Set([null, event.type ?? null])].flatMap((type) => {
    const prefix = prefixOf(event, type)
    return leaves.map((leaf) => prefix + leaf)
  })
}
