import { readdirSync, readFileSync } from 'node:fs'

export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  'examples/README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]

export const textOf = (page: string) => readFileSync(page, 'utf8')

/**
 * A page's GraphQL examples, in order. A JSON block right after one is its result, and `<!-- clock: INSTANT -->` before
 * one is when it runs.
 */
export function examplesOf(page: string) {
  const parts = textOf(page).matchAll(/<!-- clock: (\S+) -->|```graphql\n(.*?)```(?:\n\n```json\n(.*?)```)?/gs)
  const examples = []
  let clock
  for (const [, instant, source, result] of parts) {
    clock = instant ?? clock
    if (source) examples.push({ source, clock, shown: result && JSON.parse(result) })
  }
  return examples
}
