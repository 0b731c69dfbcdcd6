// JSON text whose numbers a double cannot hold. JSON.parse would round them, and say nothing.
import type { Json } from './json.js'

const MAY_BE_TOO_LONG = /\d{16}|\d[eE]\+?\d{3}/
const STRING_OR_NUMBER = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|-?\d[\d.eE+-]*/g

/** Whether this is a number that would not survive as one: an integer beyond 2^53, or anything beyond a double's range. */
export const isTooLong = (literal: string) =>
  /^-?\d+$/.test(literal) ? !Number.isSafeInteger(Number(literal)) : Math.abs(Number(literal)) === Infinity

/** For JSON that arrives from outside, whose author cannot be asked: such a number keeps its digits, as a string. */
export function parseKeepingDigits(text: string): Json {
  // First, so that an error's position is true, and the pattern meets only valid JSON.
  const value = JSON.parse(text) as Json
  if (!MAY_BE_TOO_LONG.test(text)) return value
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isTooLong(token) ? `"${token}"` : token))) as Json
}

/**
 * Stands where a user wrote a number that would be changed by being kept as one, so that whatever reads the document can
 * refuse it with its path. As JSON it is its digits, in a string.
 */
export class LongNumber {
  constructor(readonly literal: string) {}

  toJSON(): string {
    return this.literal
  }
}

/** One that comes back digit for digit is let through: that is how a stored 1e20 is written, and it must save again. */
export const wouldChange = (literal: string) => isTooLong(literal) && String(Number(literal)) !== literal

export const longNumberAdvice = (literal: string) => {
  const shown = literal.length > 40 ? `${literal.slice(0, 40)}…` : literal
  return `${shown} cannot be kept exactly as a number. Write it as a string: "${shown}".`
}

/** For JSON that a user wrote or a program sent: a number that would change becomes a `LongNumber`. */
export function parseMarkingLongNumbers(text: string, parse: (text: string) => unknown = JSON.parse): unknown {
  const value = parse(text)
  if (!MAY_BE_TOO_LONG.test(text)) return value
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (wouldChange(token) ? `"${token}"` : token))
  return quoted.length === text.length ? value : marked(value, parse(quoted))
}

/** The two differ only where the second has a number's digits as a string. */
function marked(value: unknown, twin: unknown): unknown {
  if (typeof value === 'number' && typeof twin === 'string') return new LongNumber(twin)
  if (typeof value !== 'object' || value === null) return value
  const [holder, twins] = [value, twin] as [Record<string, unknown>, Record<string, unknown>]
  for (const key of Object.keys(holder)) holder[key] = marked(holder[key], twins[key])
  return holder
}

/** For a form or an option that parses JSON before the server sees it. Throws a `RangeError` that names the path. */
export function parseRefusingLongNumbers(text: string, parse?: (text: string) => unknown): Json {
  const check = (value: unknown, path: string[]): void => {
    if (value instanceof LongNumber) {
      throw new RangeError(`${path.length > 0 ? `${path.join('.')}: ` : ''}${longNumberAdvice(value.literal)}`)
    }
    if (typeof value !== 'object' || value === null) return
    for (const [key, item] of Object.entries(value)) check(item, [...path, key])
  }
  const value = parseMarkingLongNumbers(text, parse)
  check(value, [])
  return value as Json
}
