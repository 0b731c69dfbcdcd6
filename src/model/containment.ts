// Whether a payload contains a `match`, by the rules of PostgreSQL's `@>`, which itself compares each item of one list
// with each of the other.
import { isJsonObject, type Json } from './json.js'

/** Against so few items, or for so few, searching a list is quicker than indexing it. */
const FEW = 8

/** One place in the items of a list, whichever item of an inner list leads to it. */
class Place {
  /** Those that have something here. */
  readonly items: Json[] = []
  private readonly next = new Map<unknown, Place>()

  add(value: Json, item: Json): void {
    for (const [step, inner] of stepsInto(value)) {
      let place = this.next.get(step)
      if (!place) this.next.set(step, (place = new Place()))
      if (place.items.at(-1) !== item) place.items.push(item)
      if (inner !== undefined) place.add(inner, item)
    }
  }

  /** The shortest list that holds every item which could contain the pattern here. */
  candidates(pattern: Json): Json[] {
    let fewest = this.items
    for (const [step, inner] of stepsInto(pattern)) {
      const place = this.next.get(step)
      if (!place) return []
      const items = inner === undefined ? place.items : place.candidates(inner)
      if (items.length < fewest.length) fewest = items
    }
    return fewest
  }
}

/** A scalar is a step that leads no further. Strings are marked, so that none passes for a key. */
function stepsInto(value: Json): [step: unknown, inner?: Json][] {
  if (Array.isArray(value)) return [[Array], ...value.map((item): [unknown, Json] => [Array, item])]
  if (isJsonObject(value))
    return [[Object], ...Object.entries(value).map(([key, item]): [string, Json] => [`.${key}`, item])]
  return [[typeof value === 'string' ? `=${value}` : value]]
}

const indexes = new WeakMap<Json[], Place>()

function indexOf(list: Json[]): Place {
  let index = indexes.get(list)
  if (index) return index
  indexes.set(list, (index = new Place()))
  for (const item of list) {
    index.items.push(item)
    index.add(item, item)
  }
  return index
}

function holds(value: Json, pattern: Json): boolean {
  if (Array.isArray(pattern)) {
    if (!Array.isArray(value)) return false
    const index = Math.min(value.length, pattern.length) > FEW ? indexOf(value) : undefined
    return pattern.every((wanted) => (index?.candidates(wanted) ?? value).some((item) => holds(item, wanted)))
  }
  if (!isJsonObject(pattern)) return value === pattern
  if (!isJsonObject(value)) return false
  for (const key in pattern) if (!Object.hasOwn(value, key) || !holds(value[key]!, pattern[key]!)) return false
  return true
}

/** At the top alone, a list also contains each of its scalars. */
export const contains = (document: Json, pattern: Json): boolean =>
  holds(document, Array.isArray(document) && (typeof pattern !== 'object' || pattern === null) ? [pattern] : pattern)
