// PostgreSQL's binary form of an array. Text would have both sides quote and parse every value of a batch.
import pg from 'pg'
import type { SqlType } from '../entities/column.js'

const { UUID, TEXT, INT4, INT8, BOOL, JSON: JSON_TYPE, JSONB, TIMESTAMPTZ } = pg.types.builtins
const HEADER = 20
const POSTGRES_EPOCH = Date.UTC(2000, 0, 1)
const WORD = 2 ** 32
/** jsonb's binary form is its text behind a version. */
const JSONB_VERSION = '\x01'

/** By character code: a hexadecimal digit's value, or -1. */
const NIBBLES = Int8Array.from({ length: 128 }, (_, code) =>
  '0123456789abcdef'.indexOf(String.fromCharCode(code).toLowerCase()),
)
const UUID_BYTES_AT = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34]

function writeUuid(out: Buffer, at: number, id: string): number {
  let wrong = id.length === 36 ? 0 : -1
  for (let index = 0; index < 16; index++) {
    const from = UUID_BYTES_AT[index]!
    const byte = ((NIBBLES[id.charCodeAt(from)] ?? -1) << 4) | (NIBBLES[id.charCodeAt(from + 1)] ?? -1)
    wrong |= byte
    out[at + index] = byte
  }
  if (wrong < 0) throw new TypeError('A value of a uuid column is no UUID.')
  return at + 16
}

/** Writes `value` times `factor` in two halves, since the product may be past what a number holds exactly. */
function writeInt64(out: Buffer, at: number, value: number, factor: number): number {
  if (!Number.isSafeInteger(value)) throw new RangeError(`${value} is no whole number.`)
  const high = Math.floor(value / WORD)
  const low = (value - high * WORD) * factor
  return out.writeInt32BE(low | 0, out.writeInt32BE(high * factor + Math.floor(low / WORD), at))
}

interface Encoding {
  oid: number
  /** For a type that is sent as text. */
  text?: (value: unknown) => string
  /** Returns where the value ends. */
  write(out: Buffer, at: number, value: never): number
}

const writeText = (out: Buffer, at: number, text: string) => at + out.write(text, at)

const ENCODINGS: Record<SqlType, Encoding> = {
  uuid: { oid: UUID, write: writeUuid },
  int: { oid: INT4, write: (out, at, value: number) => out.writeInt32BE(value, at) },
  bigint: { oid: INT8, write: (out, at, value: number) => writeInt64(out, at, value, 1) },
  boolean: { oid: BOOL, write: (out, at, value: boolean) => out.writeUInt8(Number(value), at) },
  timestamptz: {
    oid: TIMESTAMPTZ,
    write: (out, at, value: number) => writeInt64(out, at, value - POSTGRES_EPOCH, 1000),
  },
  text: { oid: TEXT, text: String, write: writeText },
  json: { oid: JSON_TYPE, text: JSON.stringify, write: writeText },
  jsonb: { oid: JSONB, text: (value) => JSONB_VERSION + JSON.stringify(value), write: writeText },
}

/** Null and undefined are SQL's null. The loops count, because an iterator here allocates for each value. */
export function binaryArray(type: SqlType, given: unknown[]): Buffer {
  const { oid, text, write } = ENCODINGS[type]
  const { length } = given
  const values = text ? new Array<unknown>(length) : given
  let room = HEADER + length * (text ? 4 : 20)
  for (let index = 0; text && index < length; index++) {
    if (given[index] != null) room += 3 * (values[index] = text(given[index])).length
  }
  const out = Buffer.allocUnsafe(room)
  // One dimension, which may hold nulls; the type; the length; the first index.
  let at = [1, 1, oid, length, 1].reduce((offset, field) => out.writeInt32BE(field, offset), 0)
  let last: unknown
  let lastAt = 0
  let lastSize = 0
  for (let index = 0; index < length; index++) {
    const value = values[index]
    if (value == null) {
      at = out.writeInt32BE(-1, at)
    } else if (value === last && lastSize < 64) {
      // Neighbours often have the same value.
      for (let byte = 0; byte < lastSize; byte++) out[at++] = out[lastAt + byte]!
    } else {
      const end = write(out, at + 4, value as never)
      out.writeInt32BE(end - at - 4, at)
      last = value
      lastAt = at
      lastSize = end - at
      at = end
    }
  }
  return out.subarray(0, at)
}

/** One value in the form that it has in an array, behind its length. */
export const binaryValue = (type: SqlType, value: unknown): Buffer | null =>
  value == null ? null : binaryArray(type, [value]).subarray(HEADER + 4)
