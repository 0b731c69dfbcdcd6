import { readList, readName } from '../model/text.js'

/** One field of a save: absent keeps the stored value, and null resets it to the default. */
export function savedField<Given, Value>(
  given: Given | null | undefined,
  stored: Value | undefined,
  byDefault: Value,
  read: (given: Given) => Value,
): Value {
  if (given === undefined) return stored ?? byDefault
  return given === null ? byDefault : read(given)
}

/** A set of names, such as groups or events. */
export const readNames = (names: string[], field: string[]) => [
  ...new Set(readList(names, field, (name, at) => readName(name, at).trim())),
]
