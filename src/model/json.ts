import { LIMITS } from './limits.js'
import { invalid, tooLarge } from './refusal.js'
import { checkStorable } from './text.js'

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A user's document as it will be stored, or a refusal that names the limit that it passes. */
export function readDocument(value: unknown, field: string[]): Json {
  if (value == null) return null
  checkContents(value, field, 1)
  const text = JSON.stringify(value)
  const bytes = Buffer.byteLength(text)
  if (bytes > LIMITS.documentBytes) {
    throw tooLarge(
      field,
      `The document has ${bytes} bytes, and the limit is ${LIMITS.documentBytes} (256 KiB). Pass a reference to the data instead.`,
    )
  }
  return JSON.parse(text) as Json
}

function checkContents(value: unknown, field: string[], depth: number): void {
  if (typeof value === 'string') return checkStorable(value, field)
  if (typeof value === 'bigint' || typeof value === 'function' || typeof value === 'symbol') {
    throw invalid(field, `A ${typeof value} is not JSON. Use a string, a number, a boolean, a list or an object.`)
  }
  if (typeof value !== 'object' || value === null) return
  if (depth > LIMITS.documentDepth) {
    throw tooLarge(field, `The document is nested deeper than the limit of ${LIMITS.documentDepth} levels. Flatten it.`)
  }
  if (Array.isArray(value)) {
    for (const item of value) checkContents(item, field, depth + 1)
    return
  }
  for (const [key, item] of Object.entries(value)) {
    checkStorable(key, field)
    checkContents(item, field, depth + 1)
  }
}

/** The object without its null and undefined fields. */
export function withoutBlanks<T extends object>(object: { [Key in keyof T]: T[Key] | null | undefined }): T {
  const kept: Partial<T> = {}
  for (const key in object) if (object[key] != null) kept[key] = object[key]
  return kept as T
}
