import type pg from 'pg'
import { columnTypes } from './column-types.js'

export type RowReader = (cells: (string | null)[]) => object

export function rowReaderFor(fields: pg.FieldDef[]): RowReader {
  const parsers = fields.map(
    ({ dataTypeID }) => columnTypes.getTypeParser(dataTypeID) as unknown as (text: string) => unknown,
  )
  // Copies of one object share its shape, which keeps them quick to read.
  const empty: Record<string, unknown> = Object.fromEntries(fields.map(({ name }) => [name, null]))
  return (cells) => {
    const row = { ...empty }
    cells.forEach((cell, at) => cell !== null && (row[fields[at]!.name] = parsers[at]!(cell)))
    return row
  }
}
