import fc from 'fast-check'
import { buildSchema, coerceInputValue, parseType, typeFromAST } from 'graphql'
import { expect, it } from 'vitest'
import { quickCoercion } from '../../src/api/pipeline/quick-coercion.js'

const schema = buildSchema(`
  enum Size { S L }
  input Choice @oneOf { a: Int, b: Tree }
  input Tree { a: Int! = 3, b: [Tree!], c: Choice, d: Size = L }
  input Root { a: Boolean!, b: [Choice], c: Tree }
  type Query { field(root: Root): Int }
`)
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, 1, 1.5, true, 'S', 'x'),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd', 'constructor', '__proto__'), tie('value'), { maxKeys: 2 }),
  ),
}))

it.each(['Root', 'Choice!', '[Tree]'])('accepts as %s only what graphql-js does, with the same result', (name) => {
  const type = typeFromAST(schema, parseType(name))
  const coerce = quickCoercion(type)
  let accepted = 0
  for (const given of fc.sample(value, { seed: 1, numRuns: 20_000 })) {
    let coerced
    try {
      coerced = coerce(given)
    } catch {
      continue
    }
    expect(coerced).toEqual(coerceInputValue(given, type))
    if (JSON.stringify(given).includes('{')) accepted += 1
  }
  expect(accepted).toBeGreaterThan(10)
})
