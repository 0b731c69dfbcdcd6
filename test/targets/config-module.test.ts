import { execFile } from 'node:child_process'
import { mkdtemp, realpath, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, expect, it } from 'vitest'
import { removeFolder, temporaryFolder } from '../support/database.js'

const parent = await realpath(await temporaryFolder())
afterAll(() => removeFolder(parent))

// In a process of its own, since vitest changes how modules are loaded.
const LOAD = `
  import { loadConfig } from ${JSON.stringify(new URL('../../dist/src/catalog/config-module.js', import.meta.url))}
  console.log(await loadConfig(process.argv[1]).then(({ actions }) => [...actions.keys()].join(), (error) => error.message))`

async function load(files: Record<string, string>, path: string[] = Object.keys(files).slice(0, 1)) {
  const cwd = await mkdtemp(join(parent, 'with space-'))
  for (const [name, text] of Object.entries(files)) await writeFile(join(cwd, name), text)
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', LOAD, ...path], { cwd })
  return stdout.trim().replaceAll(`${cwd}/`, '')
}

const WITH_IMPORT = `import { defineConfig } from 'punctual'\nexport default defineConfig({ actions: { a: () => 1 } })`

it.each([
  ['c.js', WITH_IMPORT],
  ['c.mjs', `\uFEFF${WITH_IMPORT.replace('\n', '\r\n')}`],
  ['c.ts', `const n: number = await Promise.resolve(1)\n${WITH_IMPORT}`],
  ['c.cjs', `module.exports = { actions: { a: { command: ['true'] } } }`],
  ['c.mjs', `export const actions = { a: () => 1 }`],
])('loads %s', async (name, text) => expect(await load({ [name]: text })).toBe('a'))

it('looks in the working folder when no path is given', async () => {
  expect(await load({ 'punctual.config.js': WITH_IMPORT }, [])).toBe('a')
  expect(await load({}, [])).toBe('')
  expect(await load({}, ['gone.js'])).toMatch(/^gone\.js: there is no such config module/)
})

it.each([
  [{ 'c.js': 'export default {\n  actions: {\n    a: (,\n  }\n}' }, /^c\.js:3: .*Unexpected token/],
  [{ 'c.mjs': 'export default {\n  actions: {\n    a: (,\n  }\n}' }, /^c\.mjs:3: .*Unexpected token/],
  [{ 'c.ts': 'interface A {\n  a: 1\n}\n\nthrow new Error("no key")' }, /^c\.ts:5: .*no key/],
  [{ 'c.mjs': '\nexport default nope' }, /^c\.mjs:2: .*nope is not defined/],
  [{ 'c.js': '\nimport "./other.js"', 'other.js': '\n\n\nnull.x' }, /^other\.js:4: /],
  [{ 'c.js': '\nimport "not-installed"' }, /^c\.js:2: .*not-installed/],
])('gives the file and the line of a failure: %j', async (files, message) => {
  expect(await load(files)).toMatch(message)
})

it.each([
  ['5', /^c\.js: the default export: Expected an object/],
  ['{ action: {} }', /Unrecognized key: "action"/],
  ['{ actions: { a: {} } }', /actions\.a: .*exactly one of `handler` and `command`/],
  ['{ actions: { a: { command: "./x --fast" } } }', /actions\.a\.command: .*as a list/],
  ['{ actions: { a: { handler() {}, group: ["ops"] } } }', /actions\.a: Unrecognized key: "group"/],
  ['{ actions: { a: { handler() {}, initializerGroup: "db" } } }', /Add "db" to `initializers`/],
  ['{ actions: { a: { handler() {}, inputSchema: { type: "strng" } } } }', /actions\.a\.inputSchema: .*JSON Schema/],
  ['{ actions: { "a b": () => 1 } }', /"a b" is not a code/],
])('names the key at fault in %s', async (exported, message) => {
  expect(await load({ 'c.js': `export default ${exported}` })).toMatch(message)
})
