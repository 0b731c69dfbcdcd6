// Matching an event among many triggers is an index lookup. A trigger's key has three parts: a head, made from its source,
// its type and one value that it demands; its shape, which is the paths at which it demands values; and those values.
// An event yields every head that could match it, and for each shape under one of them, the one key that does. Pure.
import { createHash } from 'node:crypto'
import type { Json, JsonObject } from '../model/json.js'

export interface EventFacts {
  projectCode: string
  source: string
  type?: string | null
}

const DIGEST_LENGTH = 22
/** The length of a key's head and shape together. */
export const STEM_LENGTH = 3 * DIGEST_LENGTH

const digest = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, DIGEST_LENGTH)

const isObject = (value: Json): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** Each scalar in the document with the keys that lead to it. A place in a list does not count, as in containment. */
function* leavesOf(document: Json, path = ''): Generator<string> {
  if (typeof document !== 'object' || document === null) yield digest(`${path}=${JSON.stringify(document)}`)
  else if (Array.isArray(document)) for (const item of document) yield* leavesOf(item, path)
  else for (const [key, value] of Object.entries(document)) yield* leavesOf(value, digest(`${path}.${key}`))
}

const prefixOf = ({ projectCode, source }: EventFacts, type: string | null) =>
  digest(JSON.stringify([projectCode, source, type]))

const ANY_PAYLOAD = digest('')

/** The paths to the document's scalars, but for those in lists, in an order that is the same however it was written. */
export function shapeOf(document: Json, path: string[] = []): string[][] {
  if (!isObject(document)) return Array.isArray(document) || path.length === 0 ? [] : [path]
  return Object.keys(document)
    .sort()
    .flatMap((key) => shapeOf(document[key]!, [...path, key]))
}

/** The last part of a key, or null if the document lacks one of the paths. */
export function valuesKeyOf(shape: string[][], document: Json): string | null {
  const values = []
  for (const path of shape) {
    let value = document
    for (const key of path) {
      if (!isObject(value) || !Object.hasOwn(value, key)) return null
      value = value[key]!
    }
    values.push(value)
  }
  return digest(JSON.stringify(values))
}

export function triggerKeyOf(trigger: EventFacts, match: Json): string {
  // The last value: documents tend to go from the general to the particular.
  const leaf = match === null ? undefined : [...leavesOf(match)].at(-1)
  const shape = shapeOf(match)
  const head = prefixOf(trigger, trigger.type ?? null) + (leaf ?? ANY_PAYLOAD)
  return head + digest(JSON.stringify(shape)) + valuesKeyOf(shape, match)
}

export function headsOf(event: EventFacts, payload: Json): string[] {
  const leaves = [ANY_PAYLOAD, ...new Set(leavesOf(payload))]
  return [...new Set([null, event.type ?? null])].flatMap((type) => {
    const prefix = prefixOf(event, type)
    return leaves.map((leaf) => prefix + leaf)
  })
}
