import { LIMITS } from '../model/limits.js'
import { readText } from '../model/text.js'

/**
 * A pattern for this very text that JavaScript and PostgreSQL read alike. It spells out each letter's cases, because
 * `ilike` knows only those of the database's locale.
 */
function inAnyCase(text: string): RegExp {
  const characters = [...text].map((character) => {
    const forms = [character, character.toLowerCase(), character.toUpperCase(), character.toUpperCase().toLowerCase()]
    const cases = new Set(forms.filter((form) => [...form].length === 1))
    return cases.size > 1 ? `[${[...cases].join('')}]` : character.replace(/[$()*+.?[\\\]^{|}]/, '\\$&')
  })
  return new RegExp(characters.join(''), 'u')
}

/** What a user searches for, as a pattern for that text in any letter case. A blank one does not restrict. */
export function readSearch(given: string | null | undefined, field: string[]): RegExp | undefined {
  const text = given?.trim()
  return text ? inAnyCase(readText(text, field, LIMITS.nameLength)) : undefined
}
