import { GraphQLError, GraphQLScalarType, Kind, valueFromASTUntyped, type ValueNode } from 'graphql'
import { z } from 'zod'
import { isInRange } from '../model/instant-range.js'
import { LongNumber, wouldChange } from '../model/json-text.js'
import { instant, quoted } from '../model/text.js'
import { formatDuration, parseDuration } from '../time/duration.js'
import { TimeError } from '../time/time-error.js'

/** A scalar that is text outside and milliseconds inside. */
function millisecondScalar(options: {
  name: string
  description: string
  example: string
  parse: (text: string) => number
  format: (milliseconds: number) => string
}) {
  const { name, description, example, parse, format } = options
  const parseValue = (value: unknown) => {
    if (typeof value !== 'string') throw new GraphQLError(`A ${name} is a string. Write it like "${example}".`)
    try {
      return parse(value)
    } catch (error) {
      throw error instanceof TimeError ? new GraphQLError(error.message) : error
    }
  }
  return new GraphQLScalarType<number, string>({
    name,
    description,
    serialize: (value) => format(value as number),
    parseValue,
    parseLiteral: (node) => parseValue(valueFromASTUntyped(node)),
  })
}

const EXAMPLE_INSTANT = '2030-01-31T09:00:00Z'
const rfc3339 = z.iso.datetime({ offset: true })

function parseInstant(given: string): number {
  // RFC 3339 allows lower case, and a space in place of the T. strftime's %z has no colon.
  const text = given
    .trim()
    .toUpperCase()
    .replace(' ', 'T')
    .replace(/([-+]\d\d)(\d\d)$/, '$1:$2')
  const refuse = (why: string) => new GraphQLError(`${quoted(given)} ${why}`)
  if (!rfc3339.safeParse(text).success) {
    throw rfc3339.safeParse(`${text}Z`).success
      ? refuse('has no offset, so it names no one instant. End it with Z for UTC, or with an offset like +02:00.')
      : refuse(`is not a date and time that exists. Write it as RFC 3339, like "${EXAMPLE_INSTANT}".`)
  }
  const at = Date.parse(text)
  if (!isInRange(at)) throw refuse('is out of range. Give an instant in the years 1 to 9999, in UTC.')
  return at
}

export const DateTime = millisecondScalar({
  name: 'DateTime',
  description: 'An RFC 3339 instant with an offset. Returned in UTC, with milliseconds.',
  example: EXAMPLE_INSTANT,
  parse: parseInstant,
  format: instant,
})

export const Duration = millisecondScalar({
  name: 'Duration',
  description: 'Accepts 500ms, 30s, 5m, 2h, 7d, or ISO 8601 (PT30S). Returned as ISO 8601.',
  example: '30s',
  parse: parseDuration,
  format: formatDuration,
})

function valueOfLiteral(node: ValueNode, variables?: Record<string, unknown> | null): unknown {
  if (node.kind === Kind.LIST) return node.values.map((item) => valueOfLiteral(item, variables))
  if (node.kind === Kind.OBJECT) {
    return Object.fromEntries(node.fields.map(({ name, value }) => [name.value, valueOfLiteral(value, variables)]))
  }
  const isLong = (node.kind === Kind.INT || node.kind === Kind.FLOAT) && wouldChange(node.value)
  return isLong ? new LongNumber(node.value) : valueFromASTUntyped(node, variables)
}

export const JSONScalar = new GraphQLScalarType({
  name: 'JSON',
  description:
    'Any JSON value, written as itself and not as text. One that is stored has 256 KiB and 64 levels at most.',
  parseValue: (value) => value,
  parseLiteral: valueOfLiteral,
})
