import { LRUCache } from 'lru-cache'
import type pg from 'pg'
import { columnTypes } from './column-types.js'

export type RowReader = (cells: (string | null)[]) => object

const readers = new LRUCache<string, RowReader>({ max: 500 })

/**
 * Makes rows with an object literal that is compiled for their columns. pg sets one property at a time, which was
 * the largest cost of a firing in this process, after garbage collection.
 */
export function rowReaderFor(fields: pg.FieldDef[]): RowReader {
  const key = fields.map(({ name, dataTypeID }) => `${name}\0${dataTypeID}`).join('\0')
  let reader = readers.get(key)
  if (!reader) {
    const parsers = fields.map(({ dataTypeID }) => columnTypes.getTypeParser(dataTypeID) as unknown)
    const cells = fields.map(({ name }, at) => `${JSON.stringify(name)}: c[${at}] === null ? null : p${at}(c[${at}])`)
    const make = new Function(...fields.map((_, at) => `p${at}`), `return (c) => ({ ${cells.join(', ')} })`)
    readers.set(key, (reader = (make as (...parsers: unknown[]) => RowReader)(...parsers)))
  }
  return reader
}
