import pg from 'pg'
import { parseTimestamp } from './timestamp-text.js'

const { INT4, INT8, TIMESTAMPTZ } = pg.types.builtins
const INT8_ARRAY = 1016
const TIMESTAMPTZ_ARRAY = 1185
const TEXT_ARRAY: number = 1009

const parseTextArray = pg.types.getTypeParser(TEXT_ARRAY) as (text: string) => (string | null)[]
const arrayOf = (parse: (text: string) => number) => (text: string) =>
  parseTextArray(text).map((item) => (item === null ? null : parse(item)))

/** How columns are read: as pg does, but with big integers and instants as numbers. */
export const columnTypes = new pg.TypeOverrides()
columnTypes.setTypeParser(INT4, Number)
columnTypes.setTypeParser(INT8, Number)
columnTypes.setTypeParser(INT8_ARRAY, arrayOf(Number))
columnTypes.setTypeParser(TIMESTAMPTZ, parseTimestamp)
columnTypes.setTypeParser(TIMESTAMPTZ_ARRAY, arrayOf(parseTimestamp))
