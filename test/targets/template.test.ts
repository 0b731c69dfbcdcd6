import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Refusal } from '../../src/model/refusal.js'
import { checkTemplates, render, renderText, stepsIn, TemplateError } from '../../src/model/template.js'

const scopeWith = (input) => () => ({
  run: { id: 'r1', scheduledAt: '2030-01-07T00:00:00.000Z' },
  activity: { id: 'a1', key: null },
  input,
  steps: { build: { output: { files: ['a', 'b'] } } },
})
const fill = (document, input: unknown = { n: 3, list: [1, { x: true }], none: null }) =>
  render(document, scopeWith(input), [])
const ROOTS = { input: true, event: false, steps: ['build'] }
const SEEDED = { seed: 7, numRuns: 1000 }

describe('rendering', () => {
  it.each([
    ['{{ input.n }}', 3],
    ['{{input.n}}', 3],
    ['{{ input.none }}', null],
    ['{{ input.list.1.x }}', true],
    ['{{ input.list[1] }}', { x: true }],
    [' {{ input.n }}', ' 3'],
    ['{{ input.n }}{{ input.n }}', '33'],
    ['files: {{ steps.build.output.files }}', 'files: ["a","b"]'],
    ['{{{ input.n }}}', '{3}'],
    ['{{ "{{" }} .Values.tag }}', '{{ .Values.tag }}'],
    ['{{ never closed', '{{ never closed'],
  ])('makes %j into %j', (template, value) => expect(fill(template)).toEqual(value))

  it('fills values at any depth, and leaves keys alone', () => {
    expect(fill({ '{{ run.id }}': [{ id: '{{ run.id }}' }, 1] })).toEqual({ '{{ run.id }}': [{ id: 'r1' }, 1] })
    expect(JSON.stringify(fill(JSON.parse('{"__proto__":"{{ input.n }}"}')))).toBe('{"__proto__":3}')
  })

  it('keeps a title text', () => expect(renderText('{{ input }}', scopeWith([1]), [])).toBe('[1]'))

  it.each(['input.nope', 'input.constructor', 'input.__proto__', 'input.list.length', 'input.none.x', 'event.payload'])(
    'names the path %s, which is not there',
    (path) => {
      expect(() => fill(`{{ ${path} }}`)).toThrow(TemplateError)
      expect(() => fill(`{{ ${path} }}`)).toThrow(`"${path}"`)
    },
  )

  it('returns a document with no template as it is, and makes no scope', () => {
    const document = { a: ['{ b }'] }
    expect(render(document, () => expect.unreachable(), [])).toBe(document)
  })

  it.each([[Array(20_000).fill('{{ input }}')], ['{{ input }}'.repeat(20_000)]])(
    'stops at the cap, before it has made gigabytes',
    (template) => expect(() => fill(template, 'x'.repeat(200_000))).toThrow(/limit of 262144 bytes/),
  )

  it('never expands what it has inserted', () => {
    const text = fc.string({ unit: fc.constantFrom('{{', '}}', ' run.id ', '$&', '$1', '"', '\\', 'é') })
    fc.assert(
      fc.property(text, (input) => {
        expect(fill(['{{ input }}', '<{{ input }}>'], input)).toEqual([input, `<${input}>`])
      }),
      SEEDED,
    )
  })
})

describe('checking when saved', () => {
  it.each([
    ['{{ secrets.token }}', /A secret is filled in only/],
    ['{{ env.HOME }}', /starts with run, activity/],
    ['{{ }}', /starts with/],
    ['{{ input..x }}', /starts with/],
    ['{{ input | upper }}', /literal braces/],
    ['{{ run.status }}', /run\.id, run\.originalId, run\.scheduledAt/],
    ['{{ run.id.length }}', /run\.id, run\.originalId, run\.scheduledAt/],
    ['{{ event.payload }}', /onEvent/],
    ['{{ steps.build.result }}', /steps\.ID\.output/],
    ['{{ steps.later.output }}', /Add "later" to its `needs`/],
  ])('refuses %s', (template, message) => {
    expect(() => checkTemplates({ a: [template] }, ROOTS, ['body'])).toThrow(
      expect.objectContaining({ field: ['body', 'a', '0'], message: expect.stringMatching(message) }),
    )
  })

  it('finds the steps that a document reads', () => {
    expect(stepsIn(['{{ steps.a.output }} {{ steps.b.output.x }}', { c: '{{ steps.a.output[0] }}' }])).toEqual([
      'a',
      'b',
    ])
  })

  it('refuses any text, renders it, or misses only a path inside a document', () => {
    const words = ['run', 'id', 'activity', 'key', 'input', 'n', 'steps', 'build', 'output', 'event', '"{{"', '[0]', '']
    const path = fc.array(fc.constantFrom(...words), { maxLength: 4 }).map((parts) => `{{ ${parts.join('.')} }}`)
    const text = fc.array(fc.oneof(path, fc.constantFrom('{', '}', '{{', ' ')), { maxLength: 3 })
    const seen = new Set()
    const verdictOn = (template) => {
      try {
        checkTemplates(template, ROOTS, [])
        fill(template)
        return 'rendered'
      } catch (error) {
        if (error instanceof Refusal) return 'refused'
        expect(error.message).toMatch(/^The template path "(input|steps\.build\.output)[.[]/)
        return 'missed'
      }
    }
    fc.assert(
      fc.property(text, (parts) => void seen.add(verdictOn(parts.join('')))),
      SEEDED,
    )
    expect(seen.size).toBe(3)
  })
})
