// PostgreSQL's binary form of an array. Text would have both sides quote and parse every value of a batch.
import pg from 'pg'
import type { SqlType } from './entities/column.js'

const { UUID, TEXT, INT4, INT8, BOOL, JSON: JSON_TYPE, JSONB, TIMESTAMPTZ } = pg.types.builtins
const HEADER = 20
const POSTGRES_EPOCH = Date.UTC(2000, 0, 1)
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
  bigint: { oid: INT8, write: (out, at, value: number) => out.writeBigInt64BE(BigInt(value), at) },
  boolean: { oid: BOOL, write: (out, at, value: boolean) => out.writeUInt8(Number(value), at) },
  timestamptz: {
    oid: TIMESTAMPTZ,
    write: (out, at, value: number) => out.writeBigInt64BE(BigInt(value - POSTGRES_EPOCH) * 1000n, at),
  },
  text: { oid: TEXT, text: String, write: writeText },
  json: { oid: JSON_TYPE, text: JSON.stringify, write: writeText },
  jsonb: { oid: JSONB, text: (value) => JSONB_VERSION + JSON.stringify(value), write: writeText },
}

/** Null and undefined are SQL's null. */
export function binaryArray(type: SqlType, given: unknown[]): Buffer {
  const { oid, text, write } = ENCODINGS[type]
  const values = text ? given.map((value) => (value == null ? null : text(value))) : given
  let room = HEADER + values.length * (text ? 4 : 20)
  if (text) for (const value of values as (string | null)[]) room += value === null ? 0 : 3 * value.length
  const out = Buffer.allocUnsafe(room)
  // One dimension, which may hold nulls; the type; the length; the first index.
  let at = [1, 1, oid, values.length, 1].reduce((offset, field) => out.writeInt32BE(field, offset), 0)
  let last: unknown
  let lastAt = 0
  let lastSize = 0
  for (const value of values) {
    if (value == null) {
      at = out.writeInt32BE(-1, at)
    } else if (value === last && lastSize < 64) {
      // The rows of a batch share most of their values.
      for (let index = 0; index < lastSize; index++) out[at++] = out[lastAt + index]!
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
