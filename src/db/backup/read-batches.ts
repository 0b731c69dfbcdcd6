import pg from 'pg'
import type { Transaction } from '../sql.js'
import { LINE_BYTES } from './dump-lines.js'
import type { Column, Table } from './schema-catalog.js'

const MOST_BATCH_ROWS = 2000

interface Measured {
  key: string[]
  bytes: number
}

/** The first and last keys of groups that pass LINE_BYTES by one row at most. */
function* ranges(rows: Measured[]): Generator<string[]> {
  for (let next = 0; next < rows.length;) {
    const first = rows[next]!
    for (let bytes = 0; next < rows.length && bytes < LINE_BYTES; next++) bytes += rows[next]!.bytes
    yield [...first.key, ...rows[next - 1]!.key]
  }
}

/**
 * Reads the rows that meet `condition`, with each value as text. One row's size says nothing of the next one's, so rows
 * are measured before they are fetched. They are found again by their keys, since on Citus each shard has its own ctids.
 */
export async function* readBatches(
  tx: Transaction,
  { name, key, columns }: Table,
  condition = 'true',
): AsyncGenerator<(string | null)[][]> {
  const rows = `only ${pg.escapeIdentifier(name)} t where ${condition}`
  const quoted = (column: Column) => `t.${pg.escapeIdentifier(column.name)}`
  const asText = (column: Column) => `${quoted(column)}::text`
  const bytes = columns.map((column) => `coalesce(octet_length(${asText(column)}), 0)`).join(' + ')
  const keys = key.map(quoted).join(', ')
  const keyFrom = (first: number) => key.map(({ type }, place) => `$${first + place}::text::${type}`).join(', ')
  await tx.query(
    `set local enable_seqscan = off;
     declare dump no scroll cursor for
       select array[${key.map(asText).join(', ')}] as key, ${bytes} as bytes from ${rows} order by ${keys}`,
  )
  for (;;) {
    const measured = await tx.query<Measured>(`fetch ${MOST_BATCH_ROWS} from dump`)
    if (measured.length === 0) break
    for (const range of ranges(measured)) {
      const batch = await tx.query<{ row: string }>(
        `select to_json(array[${columns.map(asText).join(', ')}]::text[])::text as "row" from ${rows}
         and (${keys}) >= (${keyFrom(1)}) and (${keys}) <= (${keyFrom(1 + key.length)})`,
        range,
      )
      yield batch.map(({ row }) => JSON.parse(row) as (string | null)[])
    }
  }
  await tx.query('close dump')
}
