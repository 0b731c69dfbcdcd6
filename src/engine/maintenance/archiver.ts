// The service that moves ended runs to a distributed history. `db/run-tables.ts` says how readers keep in step with it.
// No commit of the engine waits for a Citus worker on a run's account: while one is down, ended runs only gather.
import { tables } from '../../db/bulk/tables.js'
import type { ArchiveHead } from '../../db/entities/run.js'
import type { Runtime } from '../runtime.js'

const BATCH = { runs: 5000, bytes: 16 * 1024 * 1024 }
/** Ended runs gather for this long, since a batch of one costs nearly as much as a full one. */
export const ARCHIVE_GAP = 500

const COLUMNS = tables.history.columns.map(({ name }) => name).filter((name) => name !== 'archived_in')

// Chosen in a commit of its own, so that whoever repeats a batch copies the very same runs.
const CHOOSE = `update archive_head set pending = coalesce(pending, (
    select json_agg(id) from (
      select id, sum(bytes) over (order by id) - bytes as before from (
        select id, coalesce(pg_column_size(given), 0) + coalesce(pg_column_size(output), 0) as bytes
        from active_run where finished_at is not null order by id limit ${BATCH.runs}
      ) oldest
    ) sized where before < ${BATCH.bytes}
  )) returning archived_through as "archivedThrough", pending`

const COPY = `insert into run_history (${COLUMNS.join(', ')}, archived_in)
  select ${COLUMNS.join(', ')}, $2::bigint from active_run where id = any($1::uuid[]) on conflict do nothing`

// A worker may have prepared its part of the copy, and not yet heard of the commit.
const UNCOPIED = `select id from active_run where id = any($1::uuid[])
  except select id from run_history where id = any($1::uuid[])`

const REMOVE = `with head as (
    update archive_head set archived_through = $2, pending = null where archived_through = $2 - 1 returning 1
  ) delete from active_run where id = any($1::uuid[]) and exists (select from head)`

export async function archive({ db, clock }: Runtime): Promise<number | null> {
  const [{ archivedThrough, pending }] = (await db.query<ArchiveHead>(CHOOSE)) as [ArchiveHead]
  if (pending === null) return null
  const batch = [pending, archivedThrough + 1]
  await db.query(COPY, batch)
  if ((await db.query(UNCOPIED, [pending])).length > 0) return clock.now() + ARCHIVE_GAP
  await db.query(REMOVE, batch)
  return clock.now() + (pending.length < BATCH.runs ? ARCHIVE_GAP : 0)
}
