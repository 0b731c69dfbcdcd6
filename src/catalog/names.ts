// Where an activity's definition, a workflow's step and a node name the entries of the catalog that can be deleted.
import { isJsonObject } from '../model/json.js'

export const PLACES = {
  calendar: [['calendars', 'code']],
  endpoint: [['target', 'endpoint'], ['notify', 'endpoint'], ['alertTo']],
  workflow: [['target', 'code']],
}

export type EntryType = keyof typeof PLACES

/** A list stands for each of its items, as in PostgreSQL's JSON paths. */
function collect(value: unknown, path: string[], depth: number, found: Set<string>): void {
  if (Array.isArray(value)) for (const item of value) collect(item, path, depth, found)
  else if (depth === path.length && typeof value === 'string') found.add(value)
  else if (isJsonObject(value)) collect(value[path[depth]!], path, depth + 1, found)
}

/** The codes of this type that the document, or any in a list of them, names. */
export function codesIn(documents: object, type: EntryType): Set<string> {
  const found = new Set<string>()
  for (const path of PLACES[type]) collect(documents, path, 0, found)
  return found
}

/** The same question, as a JSON path's condition. */
export const namingCondition = (type: EntryType, code: string) =>
  PLACES[type].map((path) => `@.${path.join('.')} == ${JSON.stringify(code)}`).join(' || ')
