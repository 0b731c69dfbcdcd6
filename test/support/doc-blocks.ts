import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** The fenced blocks of a page under docs/ that are in this language. */
export function blocksOf(page: string, language: string): string[] {
  const text = readFileSync(join(import.meta.dirname, '../../docs', page), 'utf8')
  return [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)]
    .filter((match) => match[1] === language)
    .map((match) => match[2])
}
