import { isId } from '../db/ids.js'
import { invalid } from '../model/refusal.js'
import { quoted } from '../model/text.js'

export const normalId = (text: string) => text.trim().toLowerCase()

/** An id as it is stored, whatever its letter case. A malformed one never reaches the database. */
export function readId(text: string, field: string[]): string {
  const id = normalId(text)
  if (isId(id)) return id
  throw invalid(field, `${quoted(text)} is not an id. Pass one that the API returned, which is a UUID.`)
}

/** The answer of a batch form: for each id its row, or null. */
export function inOrderOf<Row>(ids: readonly string[], rows: Row[], idOf: (row: Row) => string): (Row | null)[] {
  const byId = new Map(rows.map((row) => [idOf(row), row]))
  return ids.map((id) => byId.get(id) ?? null)
}

/** The answer of a batch form: for each key its rows, in the order in which they came. */
export function groupedBy<Key, Row>(keys: readonly Key[], rows: readonly Row[], keyOf: (row: Row) => Key): Row[][] {
  const groups = new Map(keys.map((key) => [key, [] as Row[]]))
  for (const row of rows) groups.get(keyOf(row))!.push(row)
  return keys.map((key) => groups.get(key)!)
}
