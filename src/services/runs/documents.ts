// A run's documents can be 256 KiB each. Small ones are read for many runs at once, and large ones a few at a time.
import type { Caller } from '../../access/caller.js'
import type { Run } from '../../db/entities/run.js'
import type { Json } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'

export const SMALL_DOCUMENT_BYTES = 1024

const COLUMNS = { given: 'r.given', output: 'r.output', progress: 'r.progress', payload: 'e.payload' }
const TABLES = 'run r left join trigger_event e on e.id = r.trigger_event_id'

export type RunDocuments = Pick<Run, 'given' | 'output' | 'progress'> & { payload: Json }
export type DocumentName = keyof RunDocuments

/** About the most that a stored document can hold, without reading it. Compression leaves a hundredth at the least. */
export const mostBytesSql = (column: string) =>
  `least(${LIMITS.documentBytes}, coalesce(pg_column_size(${column}), 0)
    * case when pg_column_compression(${column}) is null then 1 else 100 end)`

const SMALL_COLUMNS = Object.entries(COLUMNS).map(([name, column]) => {
  const isLarge = `${mostBytesSql(column)} > ${SMALL_DOCUMENT_BYTES}`
  return `case when not ${isLarge} then ${column} end as ${name}, ${isLarge} as "${name}IsLarge"`
})

type SmallDocuments = RunDocuments & Record<`${DocumentName}IsLarge`, boolean> & { id: string }

/** For each id its run's small documents, or null once it is removed. The runs are ones that the caller has been given. */
export async function readSmallDocuments(app: App, _caller: Caller, ids: readonly string[]) {
  const rows = await app.db.query<SmallDocuments>(
    `select r.id, ${SMALL_COLUMNS.join(', ')} from ${TABLES} where r.id = any($1::uuid[])`,
    [ids],
  )
  return inOrderOf(ids, rows, (row) => row.id)
}

/** The same for one document, whatever its size. */
export const documentReader =
  <Name extends DocumentName>(name: Name) =>
  async (app: App, _caller: Caller, ids: readonly string[]) => {
    const rows = await app.db.query<{ id: string; document: RunDocuments[Name] }>(
      `select r.id, ${COLUMNS[name]} as document from ${TABLES} where r.id = any($1::uuid[])`,
      [ids],
    )
    return inOrderOf(ids, rows, (row) => row.id).map((row) => row?.document ?? null)
  }
