import { readFileSync } from 'node:fs'
import {
  buildSchema,
  findBreakingChanges,
  findDangerousChanges,
  introspectionFromSchema,
  isInputObjectType,
  isObjectType,
  validateSchema,
} from 'graphql'
import { expect, it } from 'vitest'
import { buildApiSchema } from '../../src/api/schema.js'

const contract = buildSchema(readFileSync(new URL('../fixtures/api.graphql', import.meta.url), 'utf8'))
const served = buildApiSchema()
const typesOf = (schema) => Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith('__'))

it('serves a valid schema with no breaking change against the contract', () => {
  expect(validateSchema(served)).toEqual([])
  expect(findBreakingChanges(contract, served)).toEqual([])
  expect(findDangerousChanges(contract, served).filter(({ type }) => type === 'ARG_DEFAULT_VALUE_CHANGE')).toEqual([])
})

it("keeps each input's @oneOf, and the exact type and default of its fields, so that absent stays absent", () => {
  const shapeOf = (type, names) => ({
    name: type.name,
    isOneOf: type.isOneOf,
    fields: names.map((name) => [name, String(type.getFields()[name].type), type.getFields()[name].defaultValue]),
  })
  for (const type of typesOf(contract).filter(isInputObjectType)) {
    const names = Object.keys(type.getFields())
    expect(shapeOf(served.getType(type.name), names)).toEqual(shapeOf(type, names))
  }
})

it('describes every type, field, argument and enum value', () => {
  const roots = ['Query', 'Mutation', 'Subscription']
  const parts = introspectionFromSchema(served)
    .__schema.types.filter(({ name }) => !name.startsWith('__'))
    .flatMap((type) => [
      ...(roots.includes(type.name) ? [] : [[type.name, type]]),
      ...(type.fields ?? type.inputFields ?? type.enumValues ?? []).flatMap((part) => [
        [`${type.name}.${part.name}`, part],
        ...(part.args ?? []).map((arg) => [`${type.name}.${part.name}(${arg.name})`, arg]),
      ]),
    ])
  expect(parts.length).toBeGreaterThan(700)
  expect(parts.filter(([, part]) => !part.description).map(([name]) => name)).toEqual([])
})

it('answers every mutation with a payload that has userErrors', () => {
  const without = Object.values(served.getMutationType().getFields()).filter(
    ({ type }) => !(isObjectType(type.ofType) && type.ofType.getFields().userErrors),
  )
  expect(without).toEqual([])
})
