// On Citus a backup's snapshot is the coordinator's, and the workers' tables are read as they are somewhat later.
// What they have gained meanwhile is left out, so that the restored database shows the coordinator's instant.
import { tables } from '../bulk/tables.js'
import { ArchiveHead } from '../entities/run.js'
import type { Transaction } from '../sql.js'

/** For each table that has one, the condition on the rows that a backup takes. */
export async function snapshotConditions(tx: Transaction): Promise<Record<string, string>> {
  const { archivedThrough } = await tx.em.findOneOrFail(ArchiveHead, 1)
  // The runs of any later batch are among the snapshot's active ones.
  return { run_history: `coalesce(archived_in, 0) <= ${archivedThrough}` }
}

const COLUMNS = tables.history.columns.map(({ name }) => name).filter((name) => name !== 'archived_in')

const hasNoRun = (row: string) =>
  `not exists (select from active_run where id = ${row}.run_id) and not exists (select from run_history where id = ${row}.run_id)`

// A restored run does its later attempts again, and their rows would collide with these.
const GATHER = `
  delete from past_attempt a using active_run r where r.id = a.run_id
    and (a.number > r.attempt or a.number = r.attempt and r.attempt_started_at is not null);
  delete from run_log l using active_run r where r.id = l.run_id and l.end_offset > coalesce(r.log_bytes, 0);
  delete from past_attempt a where ${hasNoRun('a')};
  delete from run_log l where ${hasNoRun('l')};

  with ended as (delete from active_run where finished_at is not null returning *)
  insert into run_history (${COLUMNS.join(', ')}) select ${COLUMNS.join(', ')} from ended;
  update archive_head set is_distributed = false, pending = null`

/** Makes a restored history that was distributed an ordinary one. On Citus, the next start distributes it again. */
export async function gatherHistory(tx: Transaction): Promise<void> {
  const { isDistributed } = await tx.em.findOneOrFail(ArchiveHead, 1)
  if (isDistributed) await tx.query(GATHER)
}
