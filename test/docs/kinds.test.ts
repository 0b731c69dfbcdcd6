import { readdirSync, readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { buildApiSchema } from '../../src/api/schema.js'
import { KINDS } from '../../src/targets/kinds.js'

const API_INPUTS = 'api/activities/target-inputs.ts'

/** The server's code, without its comments. Its faces know the kinds from the API, as any client does. */
const sources = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.ts') && !/^(client|dashboard|playground)\/|\/generated\//.test(file))
  .map((file) => ({ file, code: readFileSync(`src/${file}`, 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, '') }))

const filesWith = (pattern) => sources.filter(({ code }) => pattern.test(code)).map(({ file }) => file)
const inKinds = (file) => /^targets\/[^/]+\//.test(file)
const folderOf = (file) => file.slice(0, file.lastIndexOf('/'))

it.each(KINDS.map(({ type }) => type))('names the type %s in one folder, and nowhere else', (type) => {
  const files = filesWith(new RegExp(`['"\`]${type}['"\`]`))
  expect(files.filter((file) => !inKinds(file))).toEqual([])
  expect(new Set(files.map(folderOf)).size).toBe(1)
})

it("neither switches on a target's type nor probes its fields outside the kinds", () => {
  const switching = /[tT]arget\.type [!=]==|switch \([\w.]*[tT]arget\.type\)|' in [\w.]*[tT]arget\b|[tT]arget as \w/
  expect(filesWith(switching).filter((file) => !inKinds(file))).toEqual([])
})

it("takes no queue's name apart outside the kinds", () => {
  const parsing = /[qQ]ueue!?\??\.(startsWith|endsWith|slice|split|indexOf|match|replace)\(|\bqueue ([!=]==?|like) '/
  expect(filesWith(parsing).filter((file) => !inKinds(file))).toEqual([])
})

it("lets the engine import no kind's folder", () => {
  expect(filesWith(/targets\/[\w-]+\//).filter((file) => file.startsWith('engine/'))).toEqual([])
})

it(`registers the kinds that ${API_INPUTS} offers, and no other`, () => {
  const schema = buildApiSchema()
  const membersOf = (name) => Object.keys(schema.getType(name).getFields())
  const offered = new Set([...membersOf('TargetInput'), ...membersOf('StepTargetInput')])
  expect(KINDS.map(({ member }) => member).sort()).toEqual([...offered].sort())

  const ofActivities = KINDS.filter(({ member }) => membersOf('TargetInput').includes(member))
  const values = schema.getType('ActivityType').getValues()
  expect(ofActivities.map(({ type }) => type).sort()).toEqual(values.map(({ name }) => name).sort())
})
