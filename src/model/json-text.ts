// JSON text whose numbers a double cannot hold. JSON.parse would round them, and say nothing.
import type { Json } from './json.js'

const MAY_BE_TOO_LONG = /\d{16}|\d[eE]\+?\d{3}/
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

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
