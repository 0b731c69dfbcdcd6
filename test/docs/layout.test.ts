import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'

const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'))
const importsOf = (file) =>
  [...readFileSync(join('src', file), 'utf8').matchAll(/from '(\.[^']+)\.js'/g)].map(([, path]) =>
    join(dirname(file), `${path}.ts`),
  )
const isEngine = (file) => file.startsWith('engine/')

it('imports the engine through its index alone', () => {
  const used = files.filter((file) => !isEngine(file)).flatMap(importsOf)
  expect(new Set(used.filter(isEngine))).toEqual(new Set(['engine/index.ts']))
})

it('has no import cycle inside the engine, not even of types', () => {
  const left = new Map(files.filter(isEngine).map((file) => [file, importsOf(file)]))
  for (let before = Infinity; left.size < before;) {
    before = left.size
    for (const [file, imports] of left) if (!imports.some((other) => left.has(other))) left.delete(file)
  }
  expect([...left.keys()]).toEqual([])
})
