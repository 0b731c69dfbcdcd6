import pg from 'pg'
import { expect, it } from 'vitest'
import { columnTypes } from '../../src/db/driver/column-types.js'
import { rowReaderFor } from '../../src/db/driver/row-reader.js'

const { TEXT, INT4, INT8, BOOL, JSON: JSON_TYPE, TIMESTAMPTZ } = pg.types.builtins
const CELLS = [
  [TEXT, '12'],
  [INT4, '12'],
  [INT8, '1800000000000'],
  [BOOL, 'f'],
  [JSON_TYPE, '{"a":[1]}'],
  [TIMESTAMPTZ, '2027-01-03 16:02:40.123+00'],
  [INT4, null],
]

it.each(['id', '?column?', 'a "b"\n`${c}`\\'])(
  "reads a row as pg's own result does, with a column named %j",
  (name) => {
    for (const [dataTypeID, cell] of CELLS) {
      const fields = [
        { name, dataTypeID },
        { name: 'other', dataTypeID: TEXT },
      ]
      const plain = new pg.Result(undefined, columnTypes)
      plain.addFields(fields)
      expect(rowReaderFor(fields)([cell, 'x'])).toEqual(plain.parseRow([cell, 'x']))
    }
  },
)
