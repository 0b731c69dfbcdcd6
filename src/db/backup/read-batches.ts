import pg from 'pg'
import type { Transaction } from '../sql.js'
import { BATCH_BYTES } from './dump-lines.js'
import type { Table } from './schema-catalog.js'

const MOST_BATCH_ROWS = 2000

interface Measured {
  ctid: string
  bytes: number
}

/** The rows' places, in groups that pass BATCH_BYTES by one row at most. */
function* grouped(rows: Measured[]): Generator<string[]> {
  for (let next = 0; next < rows.length;) {
    const group: string[] = []
    for (let bytes = 0; next < rows.length && bytes < BATCH_BYTES; next++) {
      group.push(rows[next]!.ctid)
      bytes += rows[next]!.bytes
    }
    yield group
  }
}

/**
 * Reads a table with each value as text. One row's size says nothing of the next one's, so rows are measured before
 * they are fetched. `tx` must keep one snapshot, in which a row keeps its ctid.
 */
export async function* readBatches(tx: Transaction, { name, columns }: Table): AsyncGenerator<(string | null)[][]> {
  const table = pg.escapeIdentifier(name)
  const values = columns.map((column) => `${pg.escapeIdentifier(column.name)}::text`)
  const bytes = values.map((value) => `coalesce(octet_length(${value}), 0)`).join(' + ')
  await tx.query(
    `set local enable_seqscan = on;
     declare dump no scroll cursor for select ctid::text, ${bytes} as bytes from only ${table};
     set local enable_seqscan = off`,
  )
  for (;;) {
    const measured = await tx.query<Measured>(`fetch ${MOST_BATCH_ROWS} from dump`)
    if (measured.length === 0) break
    for (const group of grouped(measured)) {
      const batch = await tx.query<{ row: string }>(
        `select to_json(array[${values.join(', ')}]::text[])::text as "row"
         from only ${table} where ctid = any($1::text[]::tid[])`,
        [group],
      )
      yield batch.map(({ row }) => JSON.parse(row) as (string | null)[])
    }
  }
  await tx.query('close dump')
}
