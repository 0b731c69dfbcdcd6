// Arguments for any field of a schema: mostly what a user might send, so that a call gets far, with some that is wrong.
import fc from 'fast-check'
import { getNullableType, isEnumType, isInputObjectType, isListType, isNonNullType } from 'graphql'

const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`)

/** None of these is an address, so nothing that is stored can make the server call out. */
const ODD_TEXTS = [
  ...['', ' ', '\n', '\0', 'a\0b', '\ud800', '😀', 'İß', '__proto__', 'constructor', 'toString', '*', '%', '_', '\\'],
  ...[
    "'",
    '"',
    "'); --",
    '$1',
    '?',
    '--help',
    '..',
    '{',
    '{a,b}',
    'NULL',
    '{{',
    '{{ input.x }}',
    '{{ steps.a.output }}',
  ],
  ...[256, 257, 4096, 4097, 70_000].map((length) => 'x'.repeat(length)),
  Array.from({ length: 4000 }, (_, index) => String.fromCodePoint(0x4e00 + ((index * 7919) % 20_000))).join(''),
]
const oddText = fc.constantFrom(...ODD_TEXTS)

const ODD = {
  String: fc.oneof(oddText, oddText, fc.string({ unit: 'binary' })),
  ID: fc.oneof(
    oddText,
    fc.uuid(),
    fc.uuid().map((id) => id.toUpperCase()),
  ),
  Int: fc.constantFrom(-(2 ** 31), -1, 0, 1000, 1001, 2 ** 31 - 1),
  Float: fc.constantFrom(-1, 0, 0.5, 1e308),
  Boolean: fc.boolean(),
  DateTime: fc.constantFrom(
    ...['0001-01-01T00:00:00Z', '1969-12-31T23:59:59.999Z', '9999-12-31T23:59:59.999Z', '9999-12-31T23:59:59-23:59'],
    ...['2030-02-30T00:00:00Z', '2030-01-07', '2030-01-07T00:00:00.123456789+14:00', 0],
  ),
  Duration: fc.constantFrom('0s', '1ms', '-1s', '1.5s', '36500d', '3650000d', '9'.repeat(30) + 'd', 'P1M', '', 5),
  JSON: fc.oneof(
    fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 }),
    oddText,
    fc.tuple(oddText, oddText).map((entry) => Object.fromEntries([entry])),
    fc.constantFrom(nested(64), nested(65), 1e308, [], { $ref: '#' }, { type: 'nothing' }, { pattern: '(' }),
  ),
}

const USUAL = {
  String: ['one', 'two'],
  Int: [1, 2, 5],
  Float: [1, 2.5],
  Boolean: [true, false],
  Duration: ['1s', '90s', '1h'],
  JSON: [{}, { x: 1 }, { x: '{{ run.id }}' }],
}

/** Fields that get no odd value of their type: random text might name a host, and a long wait is no hang. */
const TAMED = { url: oddText, wait: fc.constantFrom('0s', '-1s', 'soon') }

/**
 * @param usualFor Gives the likely values of a field from its owner's name, its own and its type's, if it knows any.
 * @param oddness How many values in a hundred are odd.
 */
export function argumentsOf(field, usualFor, oddness: number) {
  const mostly = (usual, odd) =>
    fc.oneof({ arbitrary: usual, weight: 100 - oddness }, { arbitrary: odd, weight: oddness })

  function valueOf(owner, name, wrapped) {
    const type = getNullableType(wrapped)
    if (isListType(type)) {
      const item = valueOf(owner, name, type.ofType)
      const odd = fc.tuple(item, fc.constantFrom(0, 2)).map(([value, count]) => Array(count).fill(value))
      return mostly(fc.array(item, { minLength: 1, maxLength: 2 }), odd)
    }
    if (isEnumType(type)) return fc.constantFrom(...type.getValues().map(({ name }) => name))
    if (isInputObjectType(type)) return objectOf(type.name, Object.values(type.getFields()), type.isOneOf)
    const odd = TAMED[name] ?? ODD[type.name]
    const usual = usualFor(owner, name, type.name) ?? USUAL[type.name]
    return usual?.length ? mostly(fc.constantFrom(...usual), odd) : odd
  }

  function objectOf(owner, fields, isOneOf = false) {
    if (isOneOf) return fc.oneof(...fields.map(({ name, type }) => fc.record({ [name]: valueOf(owner, name, type) })))
    const entries = fields.map(({ name, type }) => {
      const value = valueOf(owner, name, type)
      if (isNonNullType(type)) return [name, value]
      const absent = { arbitrary: fc.constant(undefined), weight: Math.max(2, fields.length) }
      return [name, fc.oneof({ arbitrary: value, weight: 4 }, fc.constant(null), absent)]
    })
    return fc.record(Object.fromEntries(entries))
  }

  return objectOf(field.name, field.args)
}
