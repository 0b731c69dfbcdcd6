// A run's documents can be 256 KiB each. Small ones are read for many runs at once, and large ones a few at a time.
import type { Caller } from '../../access/caller.js'
import type { Run } from '../../db/entities/run.js'
import { inBoth } from '../../db/run-tables.js'
import type { Json } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'

export const SMALL_DOCUMENT_BYTES = 1024

export type RunDocuments = Pick<Run, 'given' | 'output' | 'progress'> & { payload: Json }
export type DocumentName = keyof RunDocuments

/** About the most that a stored document can hold, without reading it. Compression leaves a hundredth at the least. */
export const mostBytesSql = (column: string) =>
  `least(${LIMITS.documentBytes}, coalesce(pg_column_size(${column}), 0)
    * case when pg_column_compression(${column}) is null then 1 else 100 end)`

/** A select list with the document, if it is small, and whether it is not. */
function ifSmall(name: DocumentName): string {
  const isLarge = `${mostBytesSql(name)} > ${SMALL_DOCUMENT_BYTES}`
  return `case when not ${isLarge} then ${name} end as ${name}, ${isLarge} as "${name}IsLarge"`
}

const SMALL_COLUMNS = (['given', 'output', 'progress'] as const).map(ifSmall).join(', ')

/** For `from`: the runs `r` whose ids are `$1`, with these columns. */
const runsWith = ({ configCache }: App, columns: string) =>
  `${inBoth(configCache, ({ from }) => `select id, ${columns} from ${from} r where id = any($1::uuid[])`)} r`

const WITH_EVENT = 'left join trigger_event e on e.id = r.trigger_event_id'

type SmallDocuments = RunDocuments & Record<`${DocumentName}IsLarge`, boolean> & { id: string }

/** For each id its run's small documents, or null once it is removed. The runs are ones that the caller has been given. */
export async function readSmallDocuments(app: App, _caller: Caller, ids: readonly string[]) {
  const rows = await app.db.query<SmallDocuments>(
    `select r.*, ${ifSmall('payload')} from ${runsWith(app, `trigger_event_id, ${SMALL_COLUMNS}`)} ${WITH_EVENT}`,
    [ids],
  )
  return inOrderOf(ids, rows, (row) => row.id)
}

/** The same for one document, whatever its size. */
export const documentReader =
  <Name extends DocumentName>(name: Name) =>
  async (app: App, _caller: Caller, ids: readonly string[]) => {
    const source = name === 'payload' ? `${runsWith(app, 'trigger_event_id')} ${WITH_EVENT}` : runsWith(app, name)
    const rows = await app.db.query<{ id: string; document: RunDocuments[Name] }>(
      `select r.id, ${name} as document from ${source}`,
      [ids],
    )
    return inOrderOf(ids, rows, (row) => row.id).map((row) => row?.document ?? null)
  }
