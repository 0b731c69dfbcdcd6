import { LongNumber, longNumberAdvice } from './json-text.js'
import { LIMITS } from './limits.js'
import { invalid, tooLarge } from './refusal.js'
import { checkStorable } from './text.js'

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export const isJsonObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** A user's document as it will be stored, or a refusal that names the limit that it passes. */
export function readDocument(value: unknown, field: string[]): Json {
  checkContents(value, field, [], (literal, path) => {
    throw invalid([...field, ...path], longNumberAdvice(literal))
  })
  return copyOf(JSON.stringify(value ?? null), field)
}

/**
 * The same for what a handler or a worker reports. Its work is done and would be done again if this were refused, so a
 * number that JSON cannot keep is stored as a string.
 */
export function readResult(value: unknown, field: string[]): Json {
  if (value == null) return null
  let hasLongNumber = false
  checkContents(value, field, [], () => (hasLongNumber = true))
  const keepDigits = (_key: string, item: unknown) => longLiteralOf(item) ?? item
  return copyOf(JSON.stringify(value, hasLongNumber ? keepDigits : undefined), field)
}

function longLiteralOf(value: unknown): string | undefined {
  if (value instanceof LongNumber) return value.literal
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value)
}

function copyOf(text: string, field: string[]): Json {
  const bytes = Buffer.byteLength(text)
  if (bytes > LIMITS.documentBytes) {
    throw tooLarge(
      field,
      `The document has ${bytes} bytes, and the limit is ${LIMITS.documentBytes} (256 KiB). Pass a reference to the data instead.`,
    )
  }
  return JSON.parse(text) as Json
}

/** `path` leads from the document to the value. It is changed in place, since it is seldom needed. */
function checkContents(
  value: unknown,
  field: string[],
  path: string[],
  onLongNumber: (literal: string, path: string[]) => void,
): void {
  if (typeof value === 'string') return checkStorable(value, field)
  const literal = longLiteralOf(value)
  if (literal) return onLongNumber(literal, path)
  if (typeof value === 'bigint' || typeof value === 'function' || typeof value === 'symbol') {
    throw invalid(field, `A ${typeof value} is not JSON. Use a string, a number, a boolean, a list or an object.`)
  }
  if (typeof value !== 'object' || value === null) return
  if (path.length >= LIMITS.documentDepth) {
    throw tooLarge(field, `The document is nested deeper than the limit of ${LIMITS.documentDepth} levels. Flatten it.`)
  }
  for (const [key, item] of Object.entries(value)) {
    checkStorable(key, field)
    path.push(key)
    checkContents(item, field, path, onLongNumber)
    path.pop()
  }
}

/** The object without its null and undefined fields. */
export function withoutBlanks<T extends object>(object: { [Key in keyof T]: T[Key] | null | undefined }): T {
  const kept: Partial<T> = {}
  for (const key in object) if (object[key] != null) kept[key] = object[key]
  return kept as T
}
