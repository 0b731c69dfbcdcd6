import { LRUCache } from 'lru-cache'
import type pg from 'pg'
import { compile } from '../compile.js'
import { columnTypes } from './column-types.js'

export type RowReader = (cells: (string | null)[]) => object

const readers = new LRUCache<string, RowReader>({ max: 1000 })

export function rowReaderFor(fields: pg.FieldDef[]): RowReader {
  const shape = fields.map(({ name, dataTypeID }) => `${dataTypeID} ${name}`).join('\0')
  let reader = readers.get(shape)
  if (!reader) readers.set(shape, (reader = makeReader(fields)))
  return reader
}

function makeReader(fields: pg.FieldDef[]): RowReader {
  const parsers = fields.map(({ dataTypeID }) => columnTypes.getTypeParser(dataTypeID))
  const properties = fields.map(
    ({ name }, at) => `${JSON.stringify(name)}: cells[${at}] === null ? null : parsers[${at}](cells[${at}])`,
  )
  return compile<(given: typeof parsers) => RowReader>(`(parsers) => (cells) => ({ ${properties.join(', ')} })`)(
    parsers,
  )
}
