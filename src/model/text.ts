import { LIMITS } from './limits.js'
import { invalid, tooLarge } from './refusal.js'

// PostgreSQL can store neither a NUL nor half of a surrogate pair.
const UNSTORABLE = /[\0\p{Surrogate}]/u

export function checkStorable(text: string, field: string[]): void {
  if (UNSTORABLE.test(text)) {
    throw invalid(field, 'The text holds a NUL character or broken Unicode, which cannot be stored. Remove it.')
  }
}

/** For text that a program produced, which nobody can be asked to correct. */
export const storable = (text: string, length: number = LIMITS.textLength) =>
  text.slice(0, length).replace(new RegExp(UNSTORABLE, 'gu'), '\uFFFD')

export function readText(text: string, field: string[], length: number = LIMITS.textLength): string {
  if (text.length > length) {
    throw tooLarge(field, `The text has ${text.length} characters, and the limit is ${length}. Shorten it.`)
  }
  checkStorable(text, field)
  return text
}

/** A name, key or code: short, and not blank. */
export function readName(text: string, field: string[]): string {
  if (text.trim() === '') throw invalid(field, 'It is blank. Give it a value, or leave it out.')
  return readText(text, field, LIMITS.nameLength)
}

/** Keys that look the same are the same, whichever way an editor composed their accents. */
export const normalKey = (text: string) => text.trim().normalize()

export const readKey = (text: string, field: string[]) => readName(normalKey(text), field)

export function readList<Item, Read>(
  items: Item[],
  field: string[],
  read: (item: Item, field: string[]) => Read,
  length: number = LIMITS.listItems,
): Read[] {
  if (items.length > length) {
    throw tooLarge(field, `The list has ${items.length} items, and the limit is ${length}. Shorten it.`)
  }
  return items.map((item, index) => read(item, [...field, String(index)]))
}

/** A user's text, cut short, for a message. */
export const quoted = (text: string) => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text)

/** People know a step by its id, where a field's path has its index. */
export const inStep = (id: string, message: string) => `In the step ${quoted(id)}: ${message}`

export const instant = (at: number) => new Date(at).toISOString()
