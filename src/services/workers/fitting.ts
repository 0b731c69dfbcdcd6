import type { Sql } from '../../db/database.js'
import { firstSlice } from '../../model/in-slices.js'
import { mostBytesSql } from '../runs/documents.js'

/** Well within an answer's limit: a claim whose answer was refused would hold its runs until their leases lapsed. */
const CLAIM_BYTES = 4 * 1024 * 1024

/** The first of these runs that fit one claim, with their definitions and inputs. */
export async function fittingOneClaim<Row extends { id: string }>(sql: Sql, runs: Row[]): Promise<Row[]> {
  if (runs.length <= 1) return runs
  const rows = await sql.query<{ id: string; bytes: number }>(
    `select r.id, v.bytes + ${mostBytesSql('r.given')} + ${mostBytesSql('e.payload')} as bytes
     from active_run r join revision v using (activity_id, revision) left join trigger_event e on e.id = r.trigger_event_id
     where r.id = any($1::uuid[])`,
    [runs.map(({ id }) => id)],
  )
  const sizes = new Map(rows.map(({ id, bytes }) => [id, bytes]))
  return firstSlice(runs, ({ id }) => sizes.get(id) ?? 0, CLAIM_BYTES)
}
