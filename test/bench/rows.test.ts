import { readFileSync } from 'node:fs'
import { buildSchema, parse, validate } from 'graphql'
import { expect, it } from 'vitest'
import { fieldsWithNoRow, nameOf, ROWS } from '../../bench/operations/rows.mjs'

const text = readFileSync('schema/schema.graphql', 'utf8')

it('times every root field, and notices a new one', () => {
  expect(fieldsWithNoRow(buildSchema(text))).toEqual([])
  expect(fieldsWithNoRow(buildSchema(`${text} extend type Mutation { novel: Int }`))).toEqual(['novel'])
})

it('has only rows that the schema accepts, each with a name of its own', () => {
  const schema = buildSchema(text)
  expect(ROWS.flatMap(({ query }) => (query ? validate(schema, parse(query)) : []))).toEqual([])
  expect(new Set(ROWS.map(nameOf)).size).toBe(ROWS.length)
})

it('loads every workload, and the manual has each', async () => {
  const { WORKLOADS } = await import('../../bench/workloads/index.mjs')
  const manual = readFileSync('docs/performance.md', 'utf8')
  expect(WORKLOADS.length).toBeGreaterThan(20)
  expect(WORKLOADS.map(({ name }) => name).filter((name) => !manual.includes(`\`${name}\``))).toEqual([])
})
