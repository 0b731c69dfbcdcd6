import { validateHeaderName, validateHeaderValue } from 'node:http'
import { isJsonObject, readDocument } from './json.js'
import { invalid } from './refusal.js'
import { shownSecret } from './secrets.js'
import { quoted } from './text.js'

export type Headers = Record<string, string>

/** Headers as they will be stored. A null value keeps the one in `stored`, since values are never read back. */
export function readHeaders(input: unknown, stored: Headers | undefined, field: string[]): Headers | undefined {
  const document = readDocument(input, field)
  if (document === null) return undefined
  if (!isJsonObject(document))
    throw invalid(field, 'Headers are an object of names and values, like {"x-team": "ops"}.')
  const kept = new Map(Object.entries(stored ?? {}).map(([name, value]) => [name.toLowerCase(), value]))
  const seen = new Set<string>()
  const entries = Object.entries(document).map(([name, given]) => {
    const refuse = (why: string) => invalid([...field, name], `The header ${quoted(name)} ${why}`)
    const value = given ?? kept.get(name.toLowerCase())
    if (value === undefined)
      throw refuse('is null, and has no stored value to keep for this destination. Give its value.')
    if (typeof value === 'object') throw refuse('is not text. Give it a string.')
    if (seen.has(name.toLowerCase())) throw refuse('is given twice. Keep one.')
    seen.add(name.toLowerCase())
    try {
      validateHeaderName(name)
      validateHeaderValue(name, String(value))
    } catch {
      throw refuse('has a character that HTTP does not allow in a name or a value, such as a line break. Remove it.')
    }
    return [name, String(value)] as const
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** Headers as they are read back: their names, and the values that only name a secret. */
export const hideHeaders = (headers: Headers | undefined): Record<string, string | null> | undefined =>
  headers && Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, shownSecret(value)]))
